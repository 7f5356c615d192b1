package settings

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/fsnotify/fsnotify"
)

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
	changed()
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-watcher.Errors:
			changed()
		case event := <-watcher.Events:
			if event.Name == string(f) {
				changed()
			}
		}
	}
}
