package service

import (
	"context"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"strings"

	"github.com/adrg/xdg"
)

type launchd struct{}

// Interactive keeps macOS from throttling the agents' CPU and disk.
const propertyList = `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key><string>%[1]s</string>
  <key>ProgramArguments</key><array><string>%[2]s</string><string>%[3]s</string></array>
  <key>EnvironmentVariables</key>
  <dict>
%[4]s  </dict>
  <key>StandardOutPath</key><string>%[5]s</string>
  <key>StandardErrorPath</key><string>%[5]s</string>
  <key>ProcessType</key><string>Interactive</string>
  <key>AbandonProcessGroup</key><true/>
  <key>ThrottleInterval</key><integer>2</integer>
%[6]s</dict>
</plist>
`

const keptAlive = `  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
`

func label(j job) string { return "local." + j.name() }

func domain() string { return fmt.Sprintf("gui/%d", os.Getuid()) }

func launchctl(ctx context.Context, verb string, j job) error {
	return run(ctx, "launchctl", verb, domain()+"/"+label(j))
}

func (launchd) file(j job) string {
	return filepath.Join(xdg.Home, "Library", "LaunchAgents", label(j)+".plist")
}

func (launchd) describe(j job, program string, environment []string) string {
	var variables, policy string
	for _, entry := range environment {
		name, value, _ := strings.Cut(entry, "=")
		variables += fmt.Sprintf("    <key>%s</key><string>%s</string>\n", name, html.EscapeString(value))
	}
	if j.isServer() {
		policy = keptAlive
	}
	return fmt.Sprintf(propertyList, label(j), html.EscapeString(program), j.command, variables, html.EscapeString(j.home.Log(j.role())), policy)
}

// load leaves a host that is loaded as it is, since unloading would end its agents.
func (l launchd) load(ctx context.Context, server, host job) error {
	if launchctl(ctx, "print", host) != nil {
		if err := run(ctx, "launchctl", "bootstrap", domain(), l.file(host)); err != nil {
			return err
		}
	}
	if err := l.unload(ctx, server); err != nil {
		return err
	}
	return run(ctx, "launchctl", "bootstrap", domain(), l.file(server))
}

func (launchd) start(ctx context.Context, j job) error { return launchctl(ctx, "kickstart", j) }

func (launchd) unload(ctx context.Context, j job) error {
	if loaded := launchctl(ctx, "print", j) == nil; !loaded {
		return nil
	}
	return launchctl(ctx, "bootout", j)
}
