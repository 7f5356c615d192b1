// Package upload reads the files that are attached to tasks, on whichever machine they are.
package upload

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	pb "github.com/kango/kango/proto/kango/v1"
)

// MaxBytes is the size of the largest attachment.
const MaxBytes = 25 << 20

// CheckSize refuses a file that is too large.
func CheckSize(name string, size int64) error {
	if size > MaxBytes {
		return fmt.Errorf("%s is larger than %d MB; attach a smaller file, or give its path in the description", name, MaxBytes>>20)
	}
	return nil
}

// Read returns the bytes of an ordinary file.
func Read(path string) ([]byte, error) {
	if !filepath.IsAbs(path) {
		return nil, fmt.Errorf("the attachment %q needs an absolute path", path)
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("the attachment cannot be read: %w; check its path", err)
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not an ordinary file; attach files one by one", path)
	}
	if err := CheckSize(path, info.Size()); err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

// Attachment returns a request to attach a file of this machine. An empty name keeps the file's own.
func Attachment(path, name string) (*pb.NewAttachment, error) {
	data, err := Read(path)
	return &pb.NewAttachment{Filename: cmp.Or(name, filepath.Base(path)), Source: &pb.NewAttachment_Data{Data: data}}, err
}
