package settings

import (
	"context"
	"fmt"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"
)

// settleTime lets a program that empties the file and then fills it finish.
const settleTime = 100 * time.Millisecond

// Watch calls changed after each edit of the file, until the context ends.
func (f File) Watch(ctx context.Context, changed func()) error {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return fmt.Errorf("watch settings: %w", err)
	}
	defer watcher.Close()
	// Editors save by replacing the file, which a watch on the file itself would not survive.
	if err := watcher.Add(filepath.Dir(string(f))); err != nil {
		return fmt.Errorf("watch settings: %w", err)
	}
	for settled := time.NewTimer(0); ; {
		select {
		case <-ctx.Done():
			return nil
		case <-settled.C:
			changed()
		case <-watcher.Errors:
			settled.Reset(settleTime)
		case event := <-watcher.Events:
			if event.Name == string(f) {
				settled.Reset(settleTime)
			}
		}
	}
}
