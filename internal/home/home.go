// Package home names the files in Kango's data folder.
package home

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"github.com/adrg/xdg"
)

// The environment variables that Kango reads, or gives to agents.
const (
	EnvHome           = "KANGO_HOME"
	EnvToken          = "KANGO_MCP_TOKEN"
	EnvMCPURL         = "KANGO_MCP_URL"
	EnvModel          = "KANGO_MODEL"
	EnvEffort         = "KANGO_EFFORT"
	EnvPermissionMode = "KANGO_PERMISSION_MODE"
	// EnvTaskID marks the processes of a task, so that those it leaves behind can be found.
	EnvTaskID     = "KANGO_TASK_ID"
	EnvTaskNumber = "KANGO_TASK_NUMBER"
)

// maxSocketPath is the longest Unix socket path that macOS takes. Linux takes four bytes more.
const maxSocketPath = 103

// Dir is the absolute path of a data folder.
type Dir string

// Find returns KANGO_HOME, or a folder in the platform's user data folder.
func Find() (Dir, error) {
	path := os.Getenv(EnvHome)
	if path == "" {
		path = filepath.Join(xdg.DataHome, "kango")
	}
	path, err := filepath.Abs(path)
	return Dir(path), err
}

// Join returns a path inside the data folder.
func (d Dir) Join(names ...string) string {
	return filepath.Join(append([]string{string(d)}, names...)...)
}

// Config is the user's settings file.
func (d Dir) Config() string { return d.Join("config.json") }

// Database is the database that all projects share.
func (d Dir) Database() string { return d.Join("kango.db") }

// Terminal is the folder in which the host keeps a session's screen and transcript.
func (d Dir) Terminal(id string) string { return d.Join("host", "terminals", id) }

// Log is where a background process, "server" or "host", writes its log.
func (d Dir) Log(process string) string { return d.Join("logs", process+".log") }

// ServerLock is held for as long as a server uses the folder.
func (d Dir) ServerLock() string { return d.Join("server.lock") }

// HostLock is held for as long as a host uses the folder.
func (d Dir) HostLock() string { return d.Join("host.lock") }

// ServerSocket serves the API to the owner.
func (d Dir) ServerSocket() string { return filepath.Join(d.socketDir(), "server.sock") }

// HostSocket serves the host to the server and to hooks.
func (d Dir) HostSocket() string { return filepath.Join(d.socketDir(), "host.sock") }

func (d Dir) socketDir() string {
	if len(d.Join("run", "server.sock")) <= maxSocketPath {
		return d.Join("run")
	}
	// Not TMPDIR: every process must find the same place, whatever its environment.
	sum := sha256.Sum256([]byte(d))
	return fmt.Sprintf("/tmp/kango-%d-%x", os.Getuid(), sum[:8])
}
