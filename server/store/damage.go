package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/mattn/go-sqlite3"

	"github.com/kango/kango/server/fault"
)

// ErrDamaged is the error of a database that has been set aside and waits for a restore.
var ErrDamaged = errors.New("the database is damaged")

// damagedPrefix starts the name of a folder that holds a database as it was found.
const damagedPrefix = "damaged-"

func isDamage(err error) bool {
	failure, _ := errors.AsType[sqlite3.Error](err)
	return failure.Code == sqlite3.ErrCorrupt || failure.Code == sqlite3.ErrNotADB
}

// verify reads every page.
func verify(ctx context.Context, db *sql.DB) error {
	var verdict string
	if err := db.QueryRowContext(ctx, "PRAGMA quick_check(1)").Scan(&verdict); err != nil || verdict == "ok" {
		return err
	}
	return sqlite3.Error{Code: sqlite3.ErrCorrupt}
}

// explain adds the next step to a failure of the disk.
func explain(path string, err error) error {
	failure, _ := errors.AsType[sqlite3.Error](err)
	switch {
	case failure.Code == sqlite3.ErrFull || failure.SystemErrno == syscall.ENOSPC || errors.Is(err, syscall.ENOSPC):
		return fault.Exhausted("the disk that holds %s is full; free some space and try again", filepath.Dir(path))
	case isDamage(err):
		return fault.Refused("%s is damaged (%w); run `kango stop` and then `kango backup restore`", path, err)
	default:
		return err
	}
}

// Lost reports whether a database that once existed is gone or empty, which SQLite would take for a new one.
func (f File) Lost() bool {
	info, err := os.Stat(string(f))
	if err == nil && info.Size() > 0 || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false
	}
	kept, _ := os.ReadDir(f.backupFolder())
	return len(kept) > 0
}

// damaged sets the database aside, and returns the offer to restore it.
func (f File) damaged() error {
	aside := filepath.Join(f.backupFolder(), damagedPrefix+time.Now().Format("2006-01-02-150405.000"))
	// The journal goes first: beside a restored database it would do harm.
	for _, path := range []string{string(f) + "-wal", string(f) + "-shm", string(f)} {
		if _, err := os.Stat(path); err != nil {
			continue
		}
		if err := errors.Join(os.MkdirAll(aside, 0o700), os.Rename(path, filepath.Join(aside, filepath.Base(path)))); err != nil {
			return fmt.Errorf("%s is damaged and cannot be set aside: %w", f, err)
		}
	}
	offer := "There is no backup, so `kango backup restore` starts an empty one"
	if backups := f.Backups(); len(backups) > 0 {
		offer = "`kango backup restore` goes back to the backup of " + backups[0].MadeAt.Format(time.DateTime)
	}
	return fault.Refused("%w; what was left of it is in %s. %s, and keeps all worktrees and saved work",
		ErrDamaged, f.backupFolder(), offer)
}

// CheckForeign refuses a database from elsewhere that is damaged, or that has triggers or views.
// Kango makes none, and they could change rows after those were checked.
func (f File) CheckForeign(ctx context.Context) error {
	return f.read(func(db *sql.DB) error {
		var tables, others int
		err := db.QueryRowContext(ctx, "SELECT COALESCE(SUM(type = 'table'), 0), COALESCE(SUM(lower(type) NOT IN ('table', 'index')), 0) FROM sqlite_schema").Scan(&tables, &others)
		if err := cmp.Or(err, verify(ctx, db)); err != nil || tables == 0 || others > 0 {
			return errors.New("its database is not a sound one of Kango's")
		}
		return nil
	})
}
