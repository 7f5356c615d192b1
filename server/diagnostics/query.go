package diagnostics

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/mattn/go-sqlite3"

	"github.com/kango/kango/internal/jsonfile"
	"github.com/kango/kango/internal/redact"
	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/fault"
)

const (
	queryTimeout = 5 * time.Second
	maxRows      = 100
	maxSQLBytes  = 20_000
	// maxValueBytes is above the longest description, and bounds what an expression can build.
	maxValueBytes = 1 << 20
	// maxReplyBytes ends a reply early when its rows are large.
	maxReplyBytes = 200 << 10
	// sqliteRecursive is SQLITE_RECURSIVE, which the driver does not export.
	sqliteRecursive = 33
)

var (
	// secretColumns read as NULL, also in a WHERE clause.
	secretColumns = []string{"sessions.token_hash", "column_automations.secrets_json"}
	readPragmas   = []string{"table_info", "table_xinfo", "table_list", "index_list", "index_info", "foreign_key_list"}
	barred        = []string{"load_extension", "fts3_tokenizer"}
	// turns keeps a caller that sends many slow queries from taking every core.
	turns = make(chan struct{}, 1)
)

// authorize is asked by SQLite about each thing that a statement would do. The default is no.
func authorize(action int, first, second, _ string) int {
	switch {
	case action == sqlite3.SQLITE_READ && slices.Contains(secretColumns, first+"."+second):
		return sqlite3.SQLITE_IGNORE
	case action == sqlite3.SQLITE_SELECT, action == sqlite3.SQLITE_READ, action == sqliteRecursive,
		action == sqlite3.SQLITE_FUNCTION && !slices.Contains(barred, strings.ToLower(second)),
		action == sqlite3.SQLITE_PRAGMA && slices.Contains(readPragmas, strings.ToLower(first)):
		return sqlite3.SQLITE_OK
	default:
		return sqlite3.SQLITE_DENY
	}
}

// guarded opens a database for reading only, behind the authorizer.
type guarded string

func (guarded) Driver() driver.Driver {
	return &sqlite3.SQLiteDriver{ConnectHook: func(conn *sqlite3.SQLiteConn) error {
		conn.SetLimit(sqlite3.SQLITE_LIMIT_LENGTH, maxValueBytes)
		conn.SetLimit(sqlite3.SQLITE_LIMIT_SQL_LENGTH, maxSQLBytes)
		conn.SetLimit(sqlite3.SQLITE_LIMIT_COLUMN, 200)
		conn.SetLimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
		conn.RegisterAuthorizer(authorize)
		return nil
	}}
}

func (path guarded) Connect(context.Context) (driver.Conn, error) {
	return path.Driver().Open((&url.URL{Scheme: "file", Path: string(path), RawQuery: "mode=ro&_query_only=on"}).String())
}

// Query runs a caller's SQL on the database at a path.
func Query(ctx context.Context, path, statement string) (*pb.QueryDatabaseResponse, error) {
	if statement = strings.TrimRight(statement, "; \t\r\n"); statement == "" {
		return nil, fault.Invalid("the query is empty; send one SELECT statement")
	}
	select {
	case turns <- struct{}{}:
		defer func() { <-turns }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	database := sql.OpenDB(guarded(path))
	defer database.Close()
	response, err := readRows(ctx, database, statement)
	switch {
	case err == nil:
		return response, nil
	case ctx.Err() != nil:
		return nil, fault.Exhausted("the query was stopped after %s; narrow it, or add a LIMIT", queryTimeout)
	case strings.Contains(err.Error(), "authoriz"):
		return nil, fault.Denied("the database is read-only here (%w); send one SELECT statement", err)
	default:
		return nil, fault.Invalid("%w; `SELECT sql FROM sqlite_schema` shows the tables", err)
	}
}

func readRows(ctx context.Context, database *sql.DB, statement string) (*pb.QueryDatabaseResponse, error) {
	rows, err := database.QueryContext(ctx, statement)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	response := new(pb.QueryDatabaseResponse)
	if response.Columns, err = rows.Columns(); err != nil || len(response.GetColumns()) == 0 {
		return nil, cmp.Or(err, errors.New("the query selects nothing"))
	}
	for size := 0; rows.Next(); {
		if response.More = len(response.GetRows()) == maxRows || size > maxReplyBytes; response.GetMore() {
			break
		}
		cells := make([]cell, len(response.GetColumns()))
		targets := make([]any, len(cells))
		for i := range cells {
			targets[i] = &cells[i]
		}
		if err := rows.Scan(targets...); err != nil {
			return nil, err
		}
		row := string(jsonfile.Encode(cells))
		response.Rows, size = append(response.Rows, row), size+len(row)
	}
	return response, rows.Err()
}

// cell is one value as JSON.
type cell struct{ json.RawMessage }

// Scan implements sql.Scanner.
func (c *cell) Scan(value any) (err error) {
	switch v := value.(type) {
	case []byte:
		value = fmt.Sprintf("(%d bytes)", len(v))
	case string:
		value = redact.Text(v)
	}
	c.RawMessage, err = json.Marshal(value)
	return err
}
