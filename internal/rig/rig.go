// Package rig finds and builds what tests run.
package rig

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
	"time"
)

// Patience is how long a test waits for a condition. It only bounds a failure, so it is generous.
const Patience = 90 * time.Second

// Skip skips a test on a user's machine. In CI, where nothing may be missing, it fails it.
func Skip(t testing.TB, format string, args ...any) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf(format, args...)
	}
	t.Skipf(format, args...)
}

// Root returns the folder that holds go.mod.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// Shared returns a path in the reference material beside the repository, or skips.
func Shared(t testing.TB, name string) string {
	t.Helper()
	return existing(t, filepath.Join(Root(), "..", "shared", name), "it is reference material that is not part of Kango")
}

// NodeModule returns a path under tools/node_modules, such as ".bin/claude", or skips.
func NodeModule(t testing.TB, name string) string {
	t.Helper()
	return existing(t, filepath.Join(Root(), "tools", "node_modules", name), "`make test` installs it")
}

func existing(t testing.TB, path, advice string) string {
	t.Helper()
	if _, err := os.Stat(path); err != nil {
		Skip(t, "%s is missing; %s", path, advice)
	}
	return path
}

// Program returns the path of a program on PATH, or skips.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Skip(t, "%s is not installed; `make test` installs it", name)
	}
	return path
}

var built sync.Map // package path → func() ([]byte, error)

// Build compiles a main package, such as "./cmd/kango", and returns the program.
// All programs share a folder, and one that is up to date is not linked again.
func Build(t testing.TB, pkg string) string {
	t.Helper()
	dir := filepath.Join(Root(), "bin", "test")
	once, _ := built.LoadOrStore(pkg, sync.OnceValues(func() ([]byte, error) { return install(t, dir, pkg) }))
	if output, err := once.(func() ([]byte, error))(); err != nil {
		t.Fatalf("build %s: %v\n%s", pkg, err, output)
	}
	return filepath.Join(dir, filepath.Base(pkg))
}

// Eventually waits until a condition holds, and fails the test if it never does.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(Patience); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// Node22 returns a Node.js of version 22 or later, or skips.
func Node22(t testing.TB) string {
	t.Helper()
	for _, node := range []string{"node", filepath.Join(Root(), "tools", "bin", "node22", "bin", "node")} {
		if exec.CommandContext(t.Context(), node, "-e", "process.exit(parseInt(process.versions.node) < 22 ? 1 : 0)").Run() == nil {
			return node
		}
	}
	Skip(t, "this needs Node.js 22 or later; install it, or install micromamba and run `make test`")
	return ""
}
