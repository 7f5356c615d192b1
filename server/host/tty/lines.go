package tty

import "golang.org/x/sys/unix"

// longestLine is below what the kernel's line editor keeps: 1,023 bytes on macOS, 4,095 on Linux.
const longestLine = 1000

// KeepWhole returns text in a form that reaches the program whole. If the program leaves line
// editing to the kernel, that drops the end of a long line, so the end-of-file character goes
// between its parts: inside a line it hands over what was typed, and the program does not see it.
func (t *TTY) KeepWhole(text []byte) []byte {
	settings, err := unix.IoctlGetTermios(t.slave, getSettings)
	if err != nil || settings.Lflag&unix.ICANON == 0 {
		return text
	}
	parted := make([]byte, 0, len(text)+len(text)/longestLine)
	length := 0
	for _, b := range text {
		parted = append(parted, b)
		if length++; b == '\n' || b == '\r' {
			length = 0
		} else if length == longestLine {
			parted, length = append(parted, settings.Cc[unix.VEOF]), 0
		}
	}
	return parted
}
