// Package store opens Kango's SQLite databases.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/pressly/goose/v3"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/kango/kango/server/store/global"
	"github.com/kango/kango/server/store/project"
)

const (
	// A commit must be on disk before Kango acts on it, as by removing a worktree.
	options    = "_journal_mode=WAL&_synchronous=FULL&_foreign_keys=on&_busy_timeout=10000&_stmt_cache_size=64"
	maxReaders = 4
	// timeLayout has a fixed width, so that times sort as text.
	timeLayout = "2006-01-02T15:04:05.000000Z"
)

// DB is a database with queries Q. Writes take turns on one connection, so none finds it busy.
type DB[Q interface{ WithTx(*sql.Tx) Q }] struct {
	// Read runs queries that see the last commit, without waiting for a write.
	Read           Q
	File           File
	reader, writer *sql.DB
}

// Global is the database that all projects share.
type Global = DB[*global.Queries]

// Project is the database of one project.
type Project = DB[*project.Queries]

// OpenGlobal opens the shared database, creating or migrating it as needed.
func OpenGlobal(ctx context.Context, path string) (*Global, error) {
	return open(ctx, path, global.Migrations, func(db *sql.DB) *global.Queries { return global.New(db) })
}

// OpenProject opens a project's database, creating or migrating it as needed.
func OpenProject(ctx context.Context, path string) (*Project, error) {
	return open(ctx, path, project.Migrations, func(db *sql.DB) *project.Queries { return project.New(db) })
}

func open[Q interface{ WithTx(*sql.Tx) Q }](ctx context.Context, path string, migrations fs.FS, bind func(*sql.DB) Q) (*DB[Q], error) {
	file := File(path)
	if file.Lost() {
		return nil, file.damaged()
	}
	if err := createPrivate(path); err != nil {
		return nil, explain(path, err)
	}
	address := (&url.URL{Scheme: "file", Path: path, RawQuery: options}).String()
	writer, err := sql.Open("sqlite3", address+"&_txlock=immediate")
	if err != nil {
		return nil, err
	}
	writer.SetMaxOpenConns(1)
	if err = verify(ctx, writer); err == nil {
		err = migrate(ctx, file, writer, migrations)
	}
	if isDamage(err) {
		// Moved while it is open, because closing would fold the journal into the damaged file.
		return nil, errors.Join(file.damaged(), writer.Close())
	} else if err != nil {
		return nil, errors.Join(explain(path, fmt.Errorf("open %s: %w", path, err)), writer.Close())
	}
	reader, err := sql.Open("sqlite3", address+"&_query_only=on")
	if err != nil {
		return nil, errors.Join(err, writer.Close())
	}
	reader.SetMaxOpenConns(maxReaders)
	reader.SetMaxIdleConns(maxReaders)
	return &DB[Q]{Read: bind(reader), File: file, reader: reader, writer: writer}, nil
}

// createPrivate makes the file before SQLite does, which gives its journal the same mode.
func createPrivate(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	return file.Close()
}

func migrate(ctx context.Context, file File, db *sql.DB, migrations fs.FS) error {
	migrations, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectSQLite3, db, migrations)
	if err != nil {
		return err
	}
	current, known, err := provider.GetVersions(ctx)
	if err != nil {
		return err
	}
	if current > known {
		return errors.New("a newer Kango wrote this database; upgrade Kango to open it")
	}
	if current > 0 && current < known {
		if err := file.backUp(ctx, db, fmt.Sprintf("%s%d", migrationPrefix, current+1)); err != nil {
			return fmt.Errorf("back up before the upgrade: %w", err)
		}
	}
	_, err = provider.Up(ctx)
	return err
}

// Write runs one transaction, and rolls it back if write fails.
func (db *DB[Q]) Write(ctx context.Context, write func(Q) error) (err error) {
	defer func() { err = explain(string(db.File), err) }()
	// A caller that gives up during the commit must not leave its outcome in doubt.
	tx, err := db.writer.BeginTx(context.WithoutCancel(ctx), nil)
	if err != nil {
		return fmt.Errorf("begin write: %w", err)
	}
	defer tx.Rollback() //nolint:errcheck // After a commit there is nothing to roll back.
	if err := write(db.Read.WithTx(tx)); err != nil {
		return err
	}
	if err := tx.Commit(); err != nil {
		return fmt.Errorf("commit write: %w", err)
	}
	return nil
}

// Close closes the database.
func (db *DB[Q]) Close() error { return errors.Join(db.reader.Close(), db.writer.Close()) }

// Missing reports whether a query failed only because it found no row.
func Missing(err error) bool { return errors.Is(err, sql.ErrNoRows) }

// Now gives the present as it is stored.
func Now() string { return FormatTime(time.Now()) }

// FormatTime gives a time as it is stored.
func FormatTime(t time.Time) string { return t.UTC().Format(timeLayout) }

// ParseTime reads a stored time. An absent one is the zero time.
func ParseTime(text string) time.Time {
	t, _ := time.Parse(timeLayout, text)
	return t
}

// Timestamp gives a stored time as the API has it. An absent one is nil.
func Timestamp(text string) *timestamppb.Timestamp {
	if text == "" {
		return nil
	}
	return timestamppb.New(ParseTime(text))
}
