//go:build !unix

package socket

import "errors"

func checkPrivate(string) error {
	return errors.New("the Kango server runs on Linux, macOS and WSL, not on this system")
}
