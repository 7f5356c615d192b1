// Package userfile writes the files that people also edit and keep in their own places.
package userfile

import (
	"io/fs"
	"path/filepath"

	"github.com/google/renameio/v2"
)

// Replace writes a file in one step. A symbolic link stays, and its target is replaced.
func Replace(path string, data []byte, mode fs.FileMode) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return renameio.WriteFile(path, data, mode)
}
