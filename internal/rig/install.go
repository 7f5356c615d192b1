package rig

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/gofrs/flock"
)

// install holds a lock because test binaries of several packages build at the same time.
func install(t testing.TB, dir, pkg string) ([]byte, error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(dir, "."+filepath.Base(pkg)+".lock"))
	if err := lock.Lock(); err != nil {
		return nil, err
	}
	defer lock.Close()
	cmd := exec.CommandContext(t.Context(), "go", "install", pkg)
	cmd.Dir, cmd.Env = Root(), append(os.Environ(), "GOBIN="+dir)
	return cmd.CombinedOutput()
}
