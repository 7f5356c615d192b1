//go:build !unix

package daemon

import "os/exec"

// detach has nothing to do here: a child does not end with its parent's terminal.
func detach(*exec.Cmd) {}
