package machine

import "syscall"

// childAttributes ends a child with the server, so that it cannot race the next server's retry.
func childAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGTERM}
}
