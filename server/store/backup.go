package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/kango/kango/server/fault"
)

const (
	// keptDays and keptMigrations bound the backups of one database.
	keptDays       = 7
	keptMigrations = 2
	// migrationPrefix starts the name of a backup from before a migration. The others have their date.
	migrationPrefix = "before-version-"
)

// backingUp makes backups take turns, so that one scratch file for each database will do.
var backingUp sync.Mutex

// File is the path of a database, which need not be open.
type File string

// Backup is a copy of a database.
type Backup struct {
	Name   string
	MadeAt time.Time
	Size   int64
}

func (f File) backupFolder() string {
	return filepath.Join(filepath.Dir(string(f)), "backups", strings.TrimSuffix(filepath.Base(string(f)), ".db"))
}

func (f File) backupPath(name string) string { return filepath.Join(f.backupFolder(), name+".db") }

// Backups returns the backups, newest first.
func (f File) Backups() (backups []Backup) {
	entries, _ := os.ReadDir(f.backupFolder())
	for _, entry := range entries {
		name, complete := strings.CutSuffix(entry.Name(), ".db")
		if info, err := entry.Info(); complete && err == nil {
			backups = append(backups, Backup{Name: name, MadeAt: info.ModTime(), Size: info.Size()})
		}
	}
	slices.SortFunc(backups, func(a, b Backup) int { return b.MadeAt.Compare(a.MadeAt) })
	return backups
}

// BackUp brings today's backup up to date. A database that has not changed gets none,
// so that idle days push out no older backup.
func (db *DB[Q]) BackUp(ctx context.Context) error {
	backups := db.File.Backups()
	changed := func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && info.Size() > 0 && !info.ModTime().Before(backups[0].MadeAt)
	}
	if len(backups) > 0 && !changed(string(db.File)) && !changed(string(db.File)+"-wal") {
		return nil
	}
	return db.File.read(func(source *sql.DB) error { return db.File.backUp(ctx, source, time.Now().Format(time.DateOnly)) })
}

// CopyTo writes the last commit to a new file. It holds up no write.
func (f File) CopyTo(ctx context.Context, path string) error {
	return f.read(func(source *sql.DB) error { return copyTo(ctx, source, path) })
}

func (f File) read(use func(*sql.DB) error) error {
	source, err := sql.Open("sqlite3", (&url.URL{Scheme: "file", Path: string(f), RawQuery: "mode=ro&_busy_timeout=10000"}).String())
	if err != nil {
		return err
	}
	return explain(string(f), errors.Join(use(source), source.Close()))
}

func copyTo(ctx context.Context, source *sql.DB, path string) error {
	// A damaged database must not replace a sound copy.
	if err := cmp.Or(verify(ctx, source), createPrivate(path)); err != nil {
		return err
	}
	_, err := source.ExecContext(ctx, "VACUUM INTO ?", path)
	return err
}

func (f File) backUp(ctx context.Context, source *sql.DB, name string) error {
	backingUp.Lock()
	defer backingUp.Unlock()
	scratch, began := filepath.Join(f.backupFolder(), "unfinished"), time.Now()
	_ = os.Remove(scratch) // A crash may have left one.
	defer os.Remove(scratch)
	if err := copyTo(ctx, source, scratch); err != nil {
		return err
	}
	// It lacks what was written meanwhile. Files get their times from a clock that lags by a tick.
	if err := cmp.Or(os.Chtimes(scratch, began, began.Add(-10*time.Millisecond)), syncFile(scratch)); err != nil {
		return err
	}
	if err := os.Rename(scratch, f.backupPath(name)); err != nil {
		return err
	}
	return f.prune()
}

func syncFile(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}

func (f File) prune() (err error) {
	days, migrations := keptDays, keptMigrations
	for _, backup := range f.Backups() {
		room := &days
		if strings.HasPrefix(backup.Name, migrationPrefix) {
			room = &migrations
		}
		if *room--; *room < 0 {
			err = errors.Join(err, os.Remove(f.backupPath(backup.Name)))
		}
	}
	return err
}

// Restore puts a backup in the place of a database that is lost. With no name it takes the newest
// that is sound, or else an empty database. mend gets the copy before it takes that place.
func (f File) Restore(ctx context.Context, name string, mend func(path string) error) (Backup, error) {
	if !f.Lost() {
		return Backup{}, fault.Refused("%s is not damaged, so it stays as it is", f)
	}
	backups := f.Backups()
	at := slices.IndexFunc(backups, func(b Backup) bool {
		return (name == "" || b.Name == name) && b.Size > 0 && File(f.backupPath(b.Name)).read(func(db *sql.DB) error { return verify(ctx, db) }) == nil
	})
	if at < 0 && name != "" {
		return Backup{}, fault.NotFound("there is no sound backup %q; see `kango backup list`", name)
	}
	folder, err := os.MkdirTemp(f.backupFolder(), "restoring-")
	if err != nil {
		return Backup{}, err
	}
	defer os.RemoveAll(folder)
	restored, scratch := Backup{}, filepath.Join(folder, "copy.db")
	if at >= 0 {
		restored = backups[at]
		if err := File(f.backupPath(restored.Name)).CopyTo(ctx, scratch); err != nil {
			return Backup{}, err
		}
	}
	if err := mend(scratch); err != nil {
		return Backup{}, err
	}
	if err := syncFile(scratch); err != nil {
		return Backup{}, err
	}
	return restored, os.Rename(scratch, string(f))
}
