//go:build unix

package daemon

import (
	"os/exec"
	"syscall"
)

// Detach makes a command survive the terminal that it was started from.
func Detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
}
