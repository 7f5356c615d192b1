//go:build unix

package daemon

import (
	"os/exec"
	"syscall"
)

// detach makes a command survive the terminal that it was started from.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
}
