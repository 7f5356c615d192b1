package move

import (
	"context"
	"strings"
	"time"

	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/board"
	"github.com/kango/kango/server/fault"
)

const (
	// shortcutWait is how long a caller waits for a shortcut, which may open an editor and never end.
	shortcutWait = 5 * time.Second
	maxOutput    = 64 << 10
)

// RunShortcut runs one of a project's shortcuts for a task.
func (e *Engine) RunShortcut(ctx context.Context, project *board.Project, card *pb.Task, name string) (*pb.RunShortcutResponse, error) {
	command, err := project.ShortcutCommand(name, card)
	if err != nil {
		return nil, err
	}
	var output []byte
	ended := make(chan error, 1)
	e.workers.Go(func() {
		var err error
		output, err = e.projects.Machine.Run(e.life, command)
		ended <- err
	})
	select {
	case err := <-ended:
		if err != nil {
			return nil, fault.Refused("the shortcut %s failed: %s", name, strings.ToValidUTF8(err.Error(), "?"))
		}
		return &pb.RunShortcutResponse{Output: strings.ToValidUTF8(string(output[max(len(output)-maxOutput, 0):]), "?")}, nil
	case <-time.After(shortcutWait):
		return &pb.RunShortcutResponse{StillRunning: true}, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
