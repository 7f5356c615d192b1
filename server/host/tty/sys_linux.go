package tty

import (
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

const getSettings, setSettings = unix.TCGETS, unix.TCSETS

// The calls in this file are brief and very frequent, so they do not involve Go's scheduler.

func readNow(fd int, buffer []byte) (int, syscall.Errno) {
	count, _, errno := unix.RawSyscall(unix.SYS_READ, uintptr(fd), uintptr(unsafe.Pointer(&buffer[0])), uintptr(len(buffer)))
	return int(count), errno
}

// linger waits briefly for output, and reports whether there is some.
func linger(fd int, limit time.Duration) bool {
	watch, timeout := unix.PollFd{Fd: int32(fd), Events: unix.POLLIN}, unix.NsecToTimespec(int64(limit))
	ready, _, errno := unix.RawSyscall6(unix.SYS_PPOLL, uintptr(unsafe.Pointer(&watch)), 1, uintptr(unsafe.Pointer(&timeout)), 0, 0, 0)
	return errno == 0 && ready > 0
}
