// Package filewatch tells when files that people edit have changed.
package filewatch

import (
	"fmt"
	"path/filepath"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
)

// SettleTime lets a program that empties a file and then fills it finish.
const SettleTime = 100 * time.Millisecond

// Watcher follows any number of files with one of the system's few watch handles.
type Watcher struct {
	system  *fsnotify.Watcher
	running sync.WaitGroup

	mu sync.Mutex // guards files
	// files holds a stopped timer for each path, which an event sets going.
	files map[string]*time.Timer
}

// New returns a watcher that follows nothing yet.
func New() (*Watcher, error) {
	system, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("watch files: %w; on Linux, raise fs.inotify.max_user_instances", err)
	}
	w := &Watcher{system: system, files: map[string]*time.Timer{}}
	w.running.Go(func() {
		for event := range system.Events {
			w.touch(func(path string) bool { return path == event.Name })
		}
	})
	w.running.Go(func() {
		for range system.Errors {
			w.touch(func(string) bool { return true }) // Events were lost.
		}
	})
	return w, nil
}

func (w *Watcher) touch(matches func(path string) bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for path, timer := range w.files {
		if matches(path) {
			timer.Reset(SettleTime)
		}
	}
}

// Add calls changed, on a goroutine of its own, after each edit of a file that need not exist yet.
func (w *Watcher) Add(path string, changed func()) error {
	timer := time.AfterFunc(time.Hour, changed)
	timer.Stop()
	w.mu.Lock()
	w.files[path] = timer
	w.mu.Unlock()
	// Editors save by replacing the file, which a watch on the file itself would not survive.
	return w.system.Add(filepath.Dir(path))
}

// Remove stops following a file.
func (w *Watcher) Remove(path string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if timer := w.files[path]; timer != nil {
		timer.Stop()
		delete(w.files, path)
	}
	for other := range w.files {
		if filepath.Dir(other) == filepath.Dir(path) {
			return
		}
	}
	_ = w.system.Remove(filepath.Dir(path)) // The folder may be gone.
}

// Close stops following all files.
func (w *Watcher) Close() error {
	err := w.system.Close()
	w.running.Wait()
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, timer := range w.files {
		timer.Stop()
	}
	return err
}
