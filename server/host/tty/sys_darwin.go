package tty

import (
	"errors"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const getSettings, setSettings = unix.TIOCGETA, unix.TIOCSETA

func readNow(fd int, buffer []byte) (int, syscall.Errno) {
	count, err := unix.Read(fd, buffer)
	errno, _ := errors.AsType[syscall.Errno](err)
	return count, errno
}

// linger leaves all waiting to Go's poller, because poll(2) does not support devices here.
func linger(int, time.Duration) bool { return false }
