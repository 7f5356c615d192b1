package archive

import (
	"archive/tar"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/klauspost/compress/zstd"

	"github.com/kango/kango/internal/home"
	"github.com/kango/kango/server/board"
	"github.com/kango/kango/server/worktree"
)

// maxWindow bounds the memory that an archive can ask for. Export uses 8 MB.
const maxWindow = 64 << 20

type packer struct {
	ctx        context.Context
	compressor *zstd.Encoder
	tar        *tar.Writer
	// stored has the name of each file with several links, since checkpoints share what is unchanged.
	stored map[[2]uint64]string
}

func newPacker(ctx context.Context, to io.Writer) (*packer, error) {
	compressor, err := zstd.NewWriter(to)
	return &packer{ctx: ctx, compressor: compressor, tar: tar.NewWriter(compressor), stored: map[[2]uint64]string{}}, err
}

func (p *packer) Close() error { return errors.Join(p.tar.Close(), p.compressor.Close()) }

// add packs files and trees of a folder. What is missing, or is deleted meanwhile, is left out.
func (p *packer) add(dir home.Dir, names ...string) (err error) {
	for _, name := range names {
		// config.json may be a link into the user's dotfiles.
		err = cmp.Or(err, p.addAs(board.RealPath(dir.Join(name)), name))
	}
	return err
}

func (p *packer) addAs(top, name string) error {
	return filepath.WalkDir(top, func(file string, _ fs.DirEntry, err error) error {
		if err == nil {
			err = p.addFile(file, name+strings.TrimPrefix(file, top))
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return cmp.Or(err, p.ctx.Err())
	})
}

func (p *packer) addFile(file, name string) error {
	info, err := os.Lstat(file)
	if err != nil {
		return err
	}
	header := &tar.Header{Name: name, Mode: int64(info.Mode().Perm()), ModTime: info.ModTime(), Format: tar.FormatPAX}
	stat := info.Sys().(*syscall.Stat_t)
	identity := [2]uint64{uint64(stat.Dev), stat.Ino} //nolint:unconvert // Its type differs on macOS.
	switch {
	case info.IsDir():
		header.Typeflag = tar.TypeDir
	case info.Mode()&fs.ModeSymlink != 0:
		header.Typeflag = tar.TypeSymlink
		if header.Linkname, err = os.Readlink(file); err != nil {
			return err
		}
	case !info.Mode().IsRegular():
		return nil
	case stat.Nlink > 1 && p.stored[identity] != "":
		header.Typeflag, header.Linkname = tar.TypeLink, p.stored[identity]
	default:
		content, err := os.Open(file)
		if err != nil {
			return err
		}
		defer content.Close()
		if header.Size = info.Size(); stat.Nlink > 1 {
			p.stored[identity] = name
		}
		if err := p.tar.WriteHeader(header); err != nil {
			return err
		}
		_, err = io.CopyN(p.tar, content, header.Size) // A transcript may still be growing.
		return err
	}
	return p.tar.WriteHeader(header)
}

// unpacker writes below one folder, and never through a symbolic link.
type unpacker struct {
	root *os.Root
	// folders and files are the real ones that it has made.
	folders, files map[string]bool
}

func unpack(ctx context.Context, from io.Reader, dir home.Dir) error {
	root, err := os.OpenRoot(string(dir))
	if err != nil {
		return err
	}
	defer root.Close()
	stream, err := zstd.NewReader(from, zstd.WithDecoderMaxWindow(maxWindow))
	if err != nil {
		return err
	}
	defer stream.Close()
	u := unpacker{root: root, folders: map[string]bool{".": true}, files: map[string]bool{}}
	for entries := tar.NewReader(stream); ctx.Err() == nil; {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			_, err = io.Copy(io.Discard, stream) // The checksum comes last.
			return err
		} else if err != nil {
			return err
		}
		if err := u.write(header, entries); err != nil {
			return fmt.Errorf("unpack %q: %w", header.Name, err)
		}
	}
	return ctx.Err()
}

func (u unpacker) makeFolder(name string) error {
	if u.folders[name] {
		return nil
	}
	if err := u.makeFolder(path.Dir(name)); err != nil {
		return err
	}
	u.folders[name] = true
	return u.root.Mkdir(name, 0o700) // This fails if a link has the name.
}

func (u unpacker) write(header *tar.Header, content io.Reader) error {
	name, mode := path.Clean(header.Name), header.FileInfo().Mode().Perm()
	if !filepath.IsLocal(name) {
		return errors.New("it leads out of the archive")
	}
	if err := u.makeFolder(path.Dir(name)); err != nil {
		return err
	}
	switch {
	case header.Typeflag == tar.TypeDir:
		return cmp.Or(u.makeFolder(name), u.root.Chmod(name, mode|0o700))
	case header.Typeflag == tar.TypeSymlink && isUsersFile(name):
		return u.root.Symlink(header.Linkname, name)
	case header.Typeflag == tar.TypeLink && u.files[header.Linkname]:
		return u.root.Link(header.Linkname, name)
	case header.Typeflag == tar.TypeReg:
		file, err := u.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if err != nil {
			return err
		}
		u.files[name] = true
		_, err = io.Copy(file, content)
		return cmp.Or(err, file.Chmod(mode), file.Close(), u.root.Chtimes(name, header.ModTime, header.ModTime))
	default:
		return errors.New("Kango puts no such entry there") //nolint:staticcheck // It is a name.
	}
}

// isUsersFile reports whether a path is deep in saved work, where Kango copies a link and never follows it.
// That is saved/PROJECT/CHECKPOINT/PART/..., where the part "git" has one more folder of Kango's own,
// or any of a stray, which may itself be a link.
func isUsersFile(name string) bool {
	parts := strings.Split(name, "/")
	return parts[0] == "saved" && len(parts) > 2 &&
		(strings.Contains(parts[2], worktree.StrayMark) || len(parts) > 5 || len(parts) == 5 && !strings.EqualFold(parts[3], "git"))
}
