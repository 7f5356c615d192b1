package store

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"
	"time"

	"github.com/kango/kango/internal/rig"
	"github.com/kango/kango/server/store/global"
)

func openVersion(t *testing.T, path string, version int) *Global {
	t.Helper()
	migrations := fstest.MapFS{}
	for n := 1; n <= version; n++ {
		migrations[fmt.Sprintf("migrations/%03d_step.sql", n)] = &fstest.MapFile{Data: fmt.Appendf(nil, "-- +goose Up\nCREATE TABLE step%d (x);", n)}
	}
	db, err := open(t.Context(), path, migrations, func(db *sql.DB) *global.Queries { return global.New(db) })
	rig.Must(t, err)
	return db
}

func names(f File) (list []string) {
	for _, backup := range f.Backups() {
		list = append(list, backup.Name)
	}
	return list
}

func TestEachMigrationIsPrecededByABackup(t *testing.T) {
	file := File(filepath.Join(t.TempDir(), "kango.db"))
	for _, version := range []int{1, 2, 3, 3, 4} {
		rig.Must(t, openVersion(t, string(file), version).Close())
	}
	rig.Equal(t, "the backups", fmt.Sprint(names(file)), "[before-version-4 before-version-3]")
	var steps int
	rig.Must(t, File(file.backupPath("before-version-4")).read(func(db *sql.DB) error {
		return db.QueryRowContext(t.Context(), "SELECT count(*) FROM sqlite_schema WHERE name LIKE 'step%'").Scan(&steps)
	}))
	rig.Equal(t, "the migrations in the last backup", steps, 3)
}

func TestAWeekOfBackupsIsKept(t *testing.T) {
	db := openVersion(t, filepath.Join(t.TempDir(), "kango.db"), 1)
	defer db.Close()
	for age := 1; age <= 10; age++ {
		day := time.Now().AddDate(0, 0, -age)
		path := db.File.backupPath(day.Format(time.DateOnly))
		rig.WriteFile(t, path, "")
		rig.Must(t, os.Chtimes(path, day, day))
	}
	rig.Must(t, db.BackUp(t.Context()))
	backups := db.File.Backups()
	rig.Equal(t, "the number of backups", len(backups), keptDays)
	rig.Equal(t, "the newest has content", backups[0].Size > 0, true)
}
