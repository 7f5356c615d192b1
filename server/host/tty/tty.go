// Package tty runs a program on a pseudo-terminal and moves bytes to and from it.
//
// The terminal is known to Go's poller only while somebody waits on it. Otherwise each of the
// small reads of a flood would also wake the poller's thread, which costs as much as the read.
package tty

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

// TTY is the host's end of a pseudo-terminal. Close must come after every other call has returned.
type TTY struct {
	master int
	// slave stays open so that a program can close its terminal and open it again.
	slave int
}

// Start runs a command as the leader of a new session, on a new terminal.
func Start(cmd *exec.Cmd, columns, rows int) (*TTY, error) {
	master, slave, err := pty.Open()
	if err != nil {
		return nil, fmt.Errorf("open a terminal: %w", err)
	}
	defer master.Close()
	defer slave.Close()
	t := new(TTY)
	if t.master, err = duplicate(int(master.Fd())); err != nil {
		return nil, err
	}
	if t.slave, err = duplicate(int(slave.Fd())); err != nil {
		return nil, errors.Join(err, unix.Close(t.master))
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = slave, slave, slave
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	if err = errors.Join(unix.SetNonblock(t.master, true), t.Resize(columns, rows), t.expectUTF8()); err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

func duplicate(fd int) (int, error) {
	copied, err := unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, 0)
	return copied, os.NewSyscallError("dup", err)
}

// expectUTF8 makes Backspace in the kernel's line editor erase a whole character.
func (t *TTY) expectUTF8() error {
	settings, err := unix.IoctlGetTermios(t.slave, getSettings)
	if err != nil {
		return err
	}
	settings.Iflag |= unix.IUTF8
	return unix.IoctlSetTermios(t.slave, setSettings, settings)
}

// Resize sets the size that the program sees.
func (t *TTY) Resize(columns, rows int) error {
	return unix.IoctlSetWinsize(t.master, unix.TIOCSWINSZ, &unix.Winsize{Col: uint16(columns), Row: uint16(rows)})
}

// Close hangs up on whatever still uses the terminal.
func (t *TTY) Close() {
	_, _ = unix.Close(t.slave), unix.Close(t.master)
}

// TryWrite writes as much as the terminal takes at once, and returns how much that was.
func (t *TTY) TryWrite(data []byte) int {
	written, _ := unix.Write(t.master, data)
	return max(written, 0)
}

// Write waits until the terminal has taken all of the data, or the context ends.
func (t *TTY) Write(ctx context.Context, data []byte) error {
	var failure error
	err := t.await(ctx, syscall.RawConn.Write, func() bool {
		for len(data) > 0 && failure == nil {
			switch written, err := unix.Write(t.master, data); {
			case err == nil:
				data = data[written:]
			case errors.Is(err, unix.EAGAIN):
				return false
			case !errors.Is(err, unix.EINTR):
				failure = os.NewSyscallError("write", err)
			}
		}
		return true
	})
	return errors.Join(err, failure)
}

// tryRead returns 0 and no error if there is nothing to read yet.
func (t *TTY) tryRead(buffer []byte) (int, error) {
	for {
		switch count, errno := readNow(t.master, buffer); {
		case errno == unix.EINTR:
		case errno == unix.EAGAIN:
			return 0, nil
		case errno != 0:
			return 0, os.NewSyscallError("read", errno)
		case count == 0:
			return 0, io.EOF
		default:
			return count, nil
		}
	}
}

// await calls try, at once and whenever the terminal becomes ready, until it returns true.
func (t *TTY) await(ctx context.Context, direction func(syscall.RawConn, func(uintptr) bool) error, try func() bool) error {
	fd, err := duplicate(t.master)
	if err != nil {
		return err
	}
	watched := os.NewFile(uintptr(fd), "terminal")
	defer watched.Close()
	conn, err := watched.SyscallConn()
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() { _ = watched.SetDeadline(time.Now()) })()
	return direction(conn, func(uintptr) bool { return try() })
}
