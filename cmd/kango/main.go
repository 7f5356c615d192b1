// Kango is the server, its terminal host and the command line, in one program.
package main

import (
	"os"

	"github.com/kango/kango/internal/cli"
	"github.com/kango/kango/server"
	"github.com/kango/kango/server/diagnostics"
	"github.com/kango/kango/server/host"
)

func main() {
	os.Exit(cli.Main(cli.Daemons{Serve: server.Run, Host: host.Run, Query: diagnostics.Answer}))
}
