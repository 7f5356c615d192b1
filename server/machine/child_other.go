//go:build !linux

package machine

import "syscall"

func childAttributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
