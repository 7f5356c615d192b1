//go:build !unix

package daemon

import "os/exec"

// Detach has nothing to do here: a child does not end with its parent's terminal.
func Detach(*exec.Cmd) {}
