package diagnostics

import (
	"bytes"
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/mattn/go-sqlite3"
	"google.golang.org/protobuf/proto"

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
	exitTooSlow     = 124
)

var (
	// secretColumns read as NULL, also in a WHERE clause.
	secretColumns = []string{"sessions.token_hash", "column_automations.secrets_json", "project_meta.value"}
	readPragmas   = []string{"table_info", "table_xinfo", "table_list", "index_list", "index_info", "foreign_key_list"}
	barred        = []string{"load_extension", "fts3_tokenizer"}
	// quoted matches the parts of SQL in which a semicolon ends nothing.
	quoted = regexp.MustCompile(`'[^']*'|"[^"]*"|--.*|(?s:/\*.*?\*/)`)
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

// Query runs a caller's SQL on the database at a path. SQLite cannot interrupt some of its
// functions, so the query gets a process of its own, in which program calls Answer.
func Query(ctx context.Context, program, path, statement string) (*pb.QueryDatabaseResponse, error) {
	select {
	case turns <- struct{}{}:
		defer func() { <-turns }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	child := exec.CommandContext(ctx, program, "query", path)
	child.Stdin = strings.NewReader(statement)
	reply, err := child.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		if exit.ExitCode() == exitTooSlow {
			return nil, fault.Exhausted("the query was stopped after %s; narrow it, or add a LIMIT", queryTimeout)
		}
		return nil, fault.Invalid("%s", strings.TrimSpace(strings.TrimPrefix(string(exit.Stderr), "kango: ")))
	}
	response := new(pb.QueryDatabaseResponse)
	return response, cmp.Or(err, proto.Unmarshal(reply, response))
}

// Answer reads a statement and writes its result. It ends the process when the time is up.
func Answer(ctx context.Context, path string, in io.Reader, out io.Writer) error {
	defer time.AfterFunc(queryTimeout, func() { os.Exit(exitTooSlow) }).Stop()
	text, err := io.ReadAll(in)
	if err != nil {
		return err
	}
	bare := quoted.ReplaceAllFunc(text, func(part []byte) []byte { return bytes.Repeat([]byte(" "), len(part)) })
	first, rest, _ := bytes.Cut(bare, []byte(";"))
	if len(bytes.Trim(rest, "; \t\r\n")) > 0 {
		return errors.New("the query has several statements; send one SELECT statement")
	}
	statement := strings.TrimSpace(string(text[:len(first)]))
	if statement == "" {
		return errors.New("the query is empty; send one SELECT statement")
	}
	database := sql.OpenDB(guarded(path))
	defer database.Close()
	response, err := readRows(ctx, database, statement)
	if err != nil && strings.Contains(err.Error(), "authoriz") {
		return fmt.Errorf("the database is read-only here (%w); send one SELECT statement", err)
	}
	if err != nil {
		return fmt.Errorf("%w; `SELECT sql FROM sqlite_schema` shows the tables", err)
	}
	reply, err := proto.Marshal(response)
	if err == nil {
		_, err = out.Write(reply)
	}
	return err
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
	case float64:
		if math.IsInf(v, 0) {
			value = fmt.Sprint(v)
		}
	}
	c.RawMessage, err = json.Marshal(value)
	return err
}
