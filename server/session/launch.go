package session

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/google/renameio/v2"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/kango/kango/internal/client"
	"github.com/kango/kango/internal/home"
	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/agent"
	"github.com/kango/kango/server/agent/roster"
	"github.com/kango/kango/server/auth"
	"github.com/kango/kango/server/board"
	"github.com/kango/kango/server/machine"
	"github.com/kango/kango/server/store"
	db "github.com/kango/kango/server/store/project"
)

const (
	// idleSilence is how long a program without hooks must print nothing to count as idle.
	idleSilence = 2 * time.Second
	// dialogSilence is how long a hooked program may sit still before its first report.
	dialogSilence = 4 * time.Second
	// maxPromptBytes keeps a prompt under Linux's limit of 128 KiB for one argument.
	maxPromptBytes = 100 << 10
)

var escapeXML = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

// linkProgram puts `kango` in a folder for agents' PATH. Hooks use that path too,
// so they keep working when an upgrade moves the program.
func (m *Manager) linkProgram() error {
	link := m.programLink()
	if link == m.HostProcess.Program {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(link), 0o700); err != nil {
		return err
	}
	return renameio.Symlink(m.HostProcess.Program, link)
}

func (m *Manager) programLink() string { return m.Home.Join("bin", "kango") }

// launch starts a queued session's program. A program that cannot start ends the session and
// shows why on the card. An error means that not even that could be stored.
func (m *Manager) launch(r *run) error {
	row, token := r.row, auth.NewToken()
	spawn, err := m.prepare(r, &row, token)
	if err != nil {
		return m.finish(r, r.row, db.SessionExited, err.Error())
	}
	state := initial(r.adapter.Info(), row.Prompt != "")
	row.Status, row.Phase, row.Reports = db.SessionRunning, state.phase, state.reports
	row.TokenHash, row.StartedAt = auth.Hash(token), store.Now()
	// Stored first: a process that no row speaks of could never be stopped.
	if err := m.save(r, row, nil); err != nil {
		return err
	}
	m.grant(r)
	spawned, err := m.Host.Spawn(m.life, spawn)
	if err != nil && !refusedByHost(err) {
		return err // The next link to the host shows whether the program started.
	}
	if err != nil {
		return m.finish(r, row, db.SessionExited, describeFailure(r, row, "could not start: "+client.Message(err)))
	}
	row.Pid = int64(spawned.GetPid())
	return m.advance(r, row, agent.Signal{})
}

// prepare builds a session's command, and notes it in the row.
func (m *Manager) prepare(r *run, row *db.Session, token string) (*pb.SpawnRequest, error) {
	config, err := r.project.Settings()
	if err != nil {
		return nil, err
	}
	agents := roster.New(config.Agent, m.Projects.Machine)
	adapter, err := agents.Find(row.SessionType)
	if err != nil {
		return nil, err
	}
	r.adapter = adapter
	program, err := agents.Locate(adapter.Info())
	if err != nil {
		return nil, err
	}
	task, err := r.project.Read.GetTask(m.life, row.TaskID)
	if err != nil {
		return nil, err
	}
	launch, err := m.describeLaunch(r, *row, task)
	if err != nil {
		return nil, err
	}
	if config.MCPServer.Enabled {
		launch.MCPURL = m.MCPURL
	}
	args, err := adapter.Arguments(launch)
	if err != nil {
		return nil, err
	}
	row.Command, row.Prompt, row.AgentSessionID = program, launch.Prompt, launch.Conversation
	silence := idleSilence
	if adapter.Info().Hooked {
		silence = dialogSilence
	}
	return &pb.SpawnRequest{
		TerminalId: row.ID, Arguments: append([]string{program}, args...), Directory: row.Cwd,
		Environment: m.environment(task, launch, token), Token: token, QuietAfter: durationpb.New(silence),
	}, nil
}

func (m *Manager) describeLaunch(r *run, row db.Session, task db.Task) (agent.Launch, error) {
	files := m.Projects.Machine
	launch := agent.Launch{
		Mode: agent.Mode(row.PermissionMode), Repository: r.project.Repo().Dir,
		GitDirs: func() ([]string, error) {
			dirs, err := r.project.Repo().At(row.Cwd).Output(m.life, "rev-parse", "--path-format=absolute", "--git-common-dir", "--git-dir")
			return strings.Split(dirs, "\n"), err
		},
		Model: row.Model, Effort: row.Effort, Attachments: r.project.AttachmentFolder(), HookCommand: quoteForShell(m.programLink()) + " hook event",
		Trusted: func(path string) bool {
			return r.project.Info().GetTrusted() ||
				!machine.Exists(files, filepath.Join(row.Cwd, path)) && !machine.Exists(files, filepath.Join(r.project.Repo().Dir, path))
		},
	}
	// A conversation with no file was never begun, or its program has deleted it.
	if row.AgentSessionID != "" && machine.Exists(files, row.TranscriptPath) {
		launch.Conversation = row.AgentSessionID
		return launch, nil
	}
	prompt, err := m.firstPrompt(r.project, task)
	launch.Prompt = prompt
	return launch, err
}

func (m *Manager) firstPrompt(project *board.Project, task db.Task) (string, error) {
	description := escapeXML.Replace(task.Description)
	if len(description) > maxPromptBytes {
		path := m.Home.Join("prompts", task.ID+".md")
		if err := m.Projects.Machine.WriteFile(path, []byte(task.Description)); err != nil {
			return "", fmt.Errorf("write description: %w", err)
		}
		description = escapeXML.Replace("The description is long. Read all of it in " + path)
	}
	if description != "" {
		description = "<description>" + description + "</description>\n"
	}
	prompt := "<task>\n<title>" + escapeXML.Replace(task.Title) + "</title>\n" + description + "</task>"
	attachments, err := project.Read.ListTaskAttachments(m.life, task.ID)
	for _, attachment := range attachments {
		prompt += "\n" + attachment.FilePath
	}
	return prompt, err
}

func (m *Manager) environment(task db.Task, launch agent.Launch, token string) []string {
	environment := m.Projects.Machine.Environment()
	path := filepath.Dir(m.programLink())
	for _, entry := range environment {
		if value, ok := strings.CutPrefix(entry, "PATH="); ok {
			path += string(filepath.ListSeparator) + value
		}
	}
	// Of two entries with one name, the later holds.
	return append(environment,
		"PATH="+path,
		"PWD="+task.WorktreePath,
		home.EnvTaskID+"="+task.ID,
		home.EnvHome+"="+string(m.Home),
		home.EnvMCPURL+"="+launch.MCPURL,
		home.EnvModel+"="+launch.Model,
		home.EnvEffort+"="+launch.Effort,
		home.EnvPermissionMode+"="+string(launch.Mode),
		home.EnvToken+"="+token,
		fmt.Sprintf("%s=%d", home.EnvTaskNumber, task.DisplayID),
	)
}

func quoteForShell(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

func describeFailure(r *run, row db.Session, what string) string {
	return fmt.Sprintf("%s %s\nCommand: %s\nFolder: %s\nCorrect the cause and start it again (`kango task start %d`).",
		r.adapter.Info().Title, what, row.Command, row.Cwd, r.project.Card(row.TaskID).GetNumber())
}
