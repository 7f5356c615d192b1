package machine

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// cloneTree repeats a tree at another place, and replaces the files that are there.
// Sockets, pipes and devices hold no data, so it leaves them out.
func cloneTree(from, to string, cloneFile func(from, to string, info fs.FileInfo) error) error {
	if err := makeParent(to); err != nil {
		return err
	}
	clone := func(source string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		target := to + strings.TrimPrefix(source, from)
		// A link in the way must not lead the copy elsewhere.
		if existing, err := os.Lstat(target); err == nil && (!existing.IsDir() || !info.IsDir()) {
			if err := os.Remove(target); err != nil {
				return err
			}
		}
		switch {
		case info.IsDir():
			return os.MkdirAll(target, info.Mode().Perm()|0o700)
		case info.Mode().IsRegular():
			return cloneFile(source, target, info)
		case info.Mode()&fs.ModeSymlink != 0:
			destination, err := os.Readlink(source)
			if err != nil {
				return err
			}
			return os.Symlink(destination, target)
		default:
			return nil
		}
	}
	return filepath.WalkDir(from, func(source string, entry fs.DirEntry, err error) error {
		err = clone(source, entry, err)
		// A running program can delete a file between the listing and the copy.
		if errors.Is(err, fs.ErrNotExist) && !Exists(Local{}, source) {
			err = nil
		}
		return err
	})
}

func linkFile(from, to string, info fs.FileInfo) error {
	if os.Link(from, to) == nil {
		return nil
	}
	return copyFile(from, to, info)
}

func copyFile(from, to string, info fs.FileInfo) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	if err := errors.Join(err, target.Chmod(info.Mode().Perm()), target.Close()); err != nil {
		return err
	}
	return os.Chtimes(to, info.ModTime(), info.ModTime())
}
