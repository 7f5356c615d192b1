package service

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/adrg/xdg"
)

type systemd struct{}

// KillMode=process, because Kango itself decides what ends: a stopping unit would take along
// the apps and daemons that it spares. OOMPolicy, so that one greedy child ends no other agent.
const unit = `# Written by "kango service install". Put changes in a drop-in: systemctl --user edit %[1]s
[Unit]
Description=Kango %[2]s
StartLimitIntervalSec=60
StartLimitBurst=20

[Service]
Type=exec
%[5]sExecStart=%[3]s %[4]s
StandardOutput=append:%[6]s
KillMode=process
OOMPolicy=continue
`

// The server starts the host when it needs one. Exit code 3 means that another server runs.
const serverOnly = `Restart=on-failure
RestartSec=2
RestartPreventExitStatus=3

[Install]
WantedBy=default.target
`

var escapeUnit = strings.NewReplacer(`\`, `\\`, `"`, `\"`, `%`, `%%`)

func (systemd) file(j job) string {
	return filepath.Join(xdg.ConfigHome, "systemd", "user", j.name()+".service")
}

func (systemd) describe(j job, program string, environment []string) string {
	var variables string
	for _, entry := range environment {
		variables += `Environment="` + escapeUnit.Replace(entry) + "\"\n"
	}
	text := fmt.Sprintf(unit, j.name(), j.role(), `"`+escapeUnit.Replace(program)+`"`, j.command, variables, strings.ReplaceAll(j.home.Log(j.role()), "%", "%%"))
	if j.isServer() {
		text += serverOnly
	}
	return text
}

func systemctl(ctx context.Context, verb string, j job) error {
	return run(ctx, "systemctl", "--user", verb, j.name()+".service")
}

// load relies on enable, which reloads every unit.
func (systemd) load(ctx context.Context, server, _ job) error {
	return systemctl(ctx, "enable", server)
}

func (systemd) start(ctx context.Context, j job) error { return systemctl(ctx, "start", j) }

func (systemd) unload(ctx context.Context, j job) error {
	if !j.isServer() {
		return nil // It was never enabled.
	}
	return systemctl(ctx, "disable", j)
}
