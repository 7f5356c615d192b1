package board

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"path/filepath"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/boardfile"
	"github.com/kango/kango/server/fault"
)

const (
	brokenFileAdvice = "until then the columns stay as they were, and cannot be edited"
	// underlayKey holds the board without the local file's overrides, for as long as there is a local file.
	underlayKey = "board_underlay"
)

// followFile applies the board file now and whenever it changes.
func (p *Project) followFile(ctx context.Context) {
	ctx = context.WithoutCancel(ctx)
	refresh := func() {
		p.defining.Lock()
		defer p.defining.Unlock()
		if !p.closed {
			p.syncFile(ctx)
			// A repository that is missing or empty still shows its board. A start will say what is wrong.
			_, _, _ = p.FindBase(ctx, "")
		}
	}
	for _, name := range []string{boardfile.SharedName, boardfile.LocalName} {
		if err := p.registry.Watcher.Add(filepath.Join(p.Repo().Dir, name), refresh); err != nil {
			slog.Warn("a board file is not watched", "project", p.GetName(), "error", err)
		}
	}
	refresh()
}

func (p *Project) unwatchFile() {
	for _, name := range []string{boardfile.SharedName, boardfile.LocalName} {
		p.registry.Watcher.Remove(filepath.Join(p.Repo().Dir, name))
	}
}

// syncFile makes the board as its file says, if the file has changed. What goes wrong becomes a warning.
func (p *Project) syncFile(ctx context.Context) {
	contents, err := boardfile.Read(p.Repo().Dir)
	if err == nil && p.fileSeen != nil && contents == *p.fileSeen {
		return
	}
	p.fileSeen = nil
	if err == nil {
		err = p.Write(ctx, func(tx *Tx) error { return tx.applyFile(ctx, contents) })
	}
	if err != nil {
		p.warn(fmt.Sprintf("%v; %s", err, brokenFileAdvice))
		return
	}
	p.fileSeen = &contents
}

func (p *Project) warn(warning string) {
	if !slices.Contains(p.view.Load().warnings, warning) {
		slog.Warn(warning, "project", p.GetName())
	}
	p.amend(func(v *view) { v.warnings = []string{warning} })
}

func (tx *Tx) applyFile(ctx context.Context, contents boardfile.Contents) error {
	v := tx.nextView()
	contents, err := tx.withUnderlay(ctx, contents, v.definition)
	if err != nil {
		return err
	}
	files, err := boardfile.Parse(contents, v.definition)
	if err = cmp.Or(err, tx.keepUnderlay(ctx, contents)); err != nil {
		return err
	}
	next, warnings := files.Apply(v.definition, func(id string) bool { return len(tx.project.Cards(id)) > 0 })
	if v.warnings = warnings; proto.Equal(next, v.definition) {
		return nil
	}
	return tx.define(ctx, next, v.approved)
}

// withUnderlay stands in for a missing shared file, so that a local override stays an
// override: it is not exported, and it ends when its file goes.
func (tx *Tx) withUnderlay(ctx context.Context, contents boardfile.Contents, current *pb.Definition) (_ boardfile.Contents, err error) {
	if !contents.HasShared() {
		if contents.Shared, err = tx.GetMeta(ctx, underlayKey); contents.Shared == "" && contents.Local != "" {
			contents.Shared = boardfile.Text(current)
		}
	}
	return contents, err
}

func (tx *Tx) keepUnderlay(ctx context.Context, contents boardfile.Contents) error {
	if contents.Local == "" {
		contents.Shared = ""
	}
	return tx.SetMeta(ctx, contents.Shared, underlayKey)
}

// writeFile carries an edit into the board files that there are, and returns what they then hold.
func (tx *Tx) writeFile(ctx context.Context, before, after *pb.Definition, create bool) (*boardfile.Contents, error) {
	p := tx.project
	if p.fileSeen == nil {
		return nil, fault.Refused("%s", strings.Join(p.view.Load().warnings, "\n"))
	}
	contents, err := tx.withUnderlay(ctx, *p.fileSeen, before)
	if err != nil {
		return nil, err
	}
	files, err := boardfile.Parse(contents, before)
	if err != nil {
		return nil, err
	}
	if create {
		files.Create()
	}
	contents = files.Update(before, after)
	if err := tx.keepUnderlay(ctx, contents); err != nil {
		return nil, err
	}
	if !create && !p.fileSeen.HasShared() {
		contents.Shared = p.fileSeen.Shared
	}
	if err := boardfile.Write(p.Repo().Dir, *p.fileSeen, contents); err != nil {
		return nil, fault.Refused("%w; the board was not changed", err)
	}
	return &contents, nil
}

// Export writes the whole board to its file, and returns the file's path.
func (p *Project) Export(ctx context.Context) (string, error) {
	p.defining.Lock()
	defer p.defining.Unlock()
	p.syncFile(ctx)
	return filepath.Join(p.Repo().Dir, boardfile.SharedName), p.Write(ctx, func(tx *Tx) error {
		_, err := tx.writeFile(ctx, p.Definition(), p.Definition(), true)
		return err
	})
}
