// Package settings reads and edits the user's config.json, and each project's own.
package settings

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"net"
	"slices"
	"strings"

	"github.com/kango/kango/internal/jsonfile"
	"github.com/kango/kango/mcp"
	"github.com/kango/kango/mcp/catalogue"
	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/agent"
	"github.com/kango/kango/server/agent/custom"
	"github.com/kango/kango/server/fault"
)

// Settings is the part of config.json that Kango acts on. A field tagged
// scope:"project", and all within it, can also be set for one project.
type Settings struct {
	Agent     Agent     `json:"agent"`
	Git       Git       `json:"git" scope:"project"`
	MCPServer MCPServer `json:"mcpServer"`
	DevServer DevServer `json:"devServer"`
	Developer Developer `json:"developer"`
	// StopLeftoverProcesses ends what a task left running when it is finished.
	StopLeftoverProcesses bool `json:"stopLeftoverProcesses"`
}

// Agent is how agents are run.
type Agent struct {
	PermissionMode        agent.Mode               `json:"permissionMode" scope:"project"`
	MaxConcurrentSessions int                      `json:"maxConcurrentSessions"`
	AutoResume            bool                     `json:"autoResumeSessionsOnRestart"`
	CLIPaths              map[string]string        `json:"cliPaths" scope:"project"`
	Custom                map[string]custom.Config `json:"custom"`
}

// Git is how tasks get their checkouts.
type Git struct {
	WorktreesEnabled  bool   `json:"worktreesEnabled"`
	AutoCleanup       bool   `json:"autoCleanup"`
	DefaultBaseBranch string `json:"defaultBaseBranch"`
	AutoFetch         bool   `json:"autoFetch"`
	// CopyFiles are git pathspecs of untracked files that each new worktree gets.
	CopyFiles       []string `json:"copyFiles"`
	LinkNodeModules bool     `json:"linkNodeModules"`
	InitScript      string   `json:"initScript"`
	SpareWorktree   bool     `json:"spareWorktree"`
	KeepDeletedDays int      `json:"keepDeletedDays"`
}

// MCPServer is who can reach the tools, and which they get.
type MCPServer struct {
	Enabled      bool   `json:"enabled"`
	BindAddress  string `json:"bindAddress"`
	CallbackHost string `json:"callbackHost"`
	PlainHTTP    bool   `json:"plainHTTP"`
	CertFile     string `json:"certFile"`
	KeyFile      string `json:"keyFile"`
	Caps         string `json:"caps"`
	Publish      string `json:"publish"`
	Mode         string `json:"mode"`
}

// Surface says which tools clients get.
func (m MCPServer) Surface() *pb.GetMcpSurfaceResponse {
	return &pb.GetMcpSurfaceResponse{Caps: m.Caps, Publish: m.Publish, Mode: m.Mode}
}

// DevServer is the ports that tasks can reserve.
type DevServer struct {
	PortRangeStart int `json:"portRangeStart"`
	PortRangeEnd   int `json:"portRangeEnd"`
}

// Developer is what Kango records about itself.
type Developer struct {
	PersistConsoleLogs bool `json:"persistConsoleLogs"`
	RecordIPCTraffic   bool `json:"recordIpcTraffic"`
}

func defaults() Settings {
	return Settings{
		Agent: Agent{
			PermissionMode: agent.ModeAcceptEdits, MaxConcurrentSessions: 8, AutoResume: true,
			CLIPaths: map[string]string{}, Custom: map[string]custom.Config{},
		},
		DevServer:             DevServer{PortRangeStart: 7300, PortRangeEnd: 7499},
		StopLeftoverProcesses: true,
		Git:                   Git{WorktreesEnabled: true, AutoCleanup: true, AutoFetch: true, CopyFiles: []string{}, SpareWorktree: true, KeepDeletedDays: 30},
		MCPServer:             MCPServer{Enabled: true, BindAddress: "127.0.0.1", Caps: "all", Mode: "act"},
	}
}

// parse reads the global file's bytes.
func parse(path string, data []byte) (Settings, error) {
	settings := defaults()
	if err := jsonfile.Parse(path, data, &settings); err != nil {
		return settings, fault.Refused("%w", err)
	}
	if err := settings.validate(); err != nil {
		return settings, fault.Refused("%s: %w", path, err)
	}
	return settings, nil
}

func (s *Settings) validate() error {
	server := &s.MCPServer
	if server.BindAddress = strings.TrimSpace(server.BindAddress); server.BindAddress == "" || strings.EqualFold(server.BindAddress, "localhost") {
		server.BindAddress = defaults().MCPServer.BindAddress
	}
	server.CallbackHost = strings.Trim(server.CallbackHost, " []")
	switch {
	case s.Agent.MaxConcurrentSessions < 1:
		return errors.New("agent.maxConcurrentSessions must be at least 1")
	case s.DevServer.PortRangeStart < 1 || s.DevServer.PortRangeEnd > math.MaxUint16 || s.DevServer.PortRangeStart > s.DevServer.PortRangeEnd:
		return errors.New("devServer.portRangeStart and portRangeEnd must be ports from 1 to 65535, the lower first")
	case s.Git.KeepDeletedDays < 1:
		return errors.New("git.keepDeletedDays must be at least 1")
	case net.ParseIP(server.BindAddress) == nil:
		return fmt.Errorf("mcpServer.bindAddress is %q; use one of this machine's IP addresses, or 0.0.0.0 for all", server.BindAddress)
	case net.ParseIP(server.CallbackHost) == nil && strings.ContainsAny(server.CallbackHost, ":/ "):
		return fmt.Errorf("mcpServer.callbackHost is %q; use a host name or IP address, with no port", server.CallbackHost)
	case (server.CertFile == "") != (server.KeyFile == "") && server.BindAddress != defaults().MCPServer.BindAddress:
		return errors.New("mcpServer.certFile and mcpServer.keyFile go together; set both or neither")
	}
	_, err := mcp.Surface(server.Surface(), catalogue.Choice{})
	return err
}

// overlay applies a project's file to the settings that a project can have.
func (s *Settings) overlay(path string, data []byte) error {
	own := *s
	s.Agent.CLIPaths = maps.Clone(s.Agent.CLIPaths)
	own.Agent.CLIPaths, own.Agent.Custom, own.Git.CopyFiles = s.Agent.CLIPaths, nil, slices.Clone(s.Git.CopyFiles)
	if err := jsonfile.Parse(path, data, &own); err != nil {
		return fault.Refused("%w", err)
	}
	s.Git, s.Agent.PermissionMode, s.Agent.CLIPaths = own.Git, own.Agent.PermissionMode, own.Agent.CLIPaths
	if err := s.validate(); err != nil {
		return fault.Refused("%s: %w", path, err)
	}
	return nil
}
