package cli

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kango/kango/internal/client"
	"github.com/kango/kango/internal/daemon"
	"github.com/kango/kango/internal/home"
	"github.com/kango/kango/internal/logbook"
	pb "github.com/kango/kango/proto/kango/v1"
)

func (a *app) serveCommand() *cobra.Command {
	var address string
	cmd := &cobra.Command{
		Use: "serve", Short: "Run the server in the foreground", Example: "  kango serve --listen 127.0.0.1:7200", Args: takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error { return a.Serve(cmd.Context(), a.home, address) },
	}
	cmd.Flags().StringVar(&address, "listen", "", "the `HOST:PORT` for MCP and the API, which is remembered")
	return cmd
}

func (a *app) hostCommand() *cobra.Command {
	return &cobra.Command{
		Use: "host", Short: "Run the process that owns terminals; the server starts it", Example: "  kango host", Hidden: true, Args: takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			logbook.Open(a.home, "host", func() bool { return false })
			return a.Host(cmd.Context(), a.home)
		},
	}
}

type status struct {
	URL     string `json:"url"`
	PID     int32  `json:"pid"`
	HostPID int32  `json:"hostPid"`
	Version string `json:"version"`
	// RemoteURL holds the pin, if there is one, after a #.
	RemoteURL   string `json:"remoteUrl,omitempty"`
	Certificate string `json:"certificate,omitempty"`
}

func (a *app) statusCommand() *cobra.Command {
	return a.printsData(&cobra.Command{
		Use: "status", Short: "Describe the server; exit with 1 if it is stopped", Example: "  kango status --json", Args: takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !daemon.Server(a.home, a.program).Running(cmd.Context()) {
				return errors.New("the server is not running; `kango open` or any task command starts it")
			}
			response, err := client.Local(a.home).Server.GetStatus(cmd.Context(), &pb.GetStatusRequest{})
			if err != nil {
				return err
			}
			s := status{response.GetUrl(), response.GetPid(), response.GetHostPid(), response.GetVersion(), "", ""}
			if remote := response.GetRemote(); remote != nil {
				s.RemoteURL, s.Certificate = strings.TrimSuffix(remote.GetUrl()+"#"+remote.GetPin(), "#"), remote.GetCertificateFile()
			}
			for _, problem := range response.GetProblems() {
				a.output(cmd).remark("Warning: " + problem)
			}
			return show(a.output(cmd), s, facts(
				[2]string{"Address", s.URL}, [2]string{"Server", "process " + strconv.Itoa(int(s.PID))},
				[2]string{"Host", "process " + strconv.Itoa(int(s.HostPID))}, [2]string{"Version", s.Version}, [2]string{"Data", string(a.home)},
				[2]string{"From other machines", s.RemoteURL}, [2]string{"Certificate", s.Certificate},
			))
		},
	})
}

func (a *app) stopCommand() *cobra.Command {
	var agents bool
	cmd := &cobra.Command{
		Use: "stop", Short: "Stop the server; agents go on unless --agents is given", Example: "  kango stop --agents", Args: takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error { return a.stop(cmd, agents) },
	}
	cmd.Flags().BoolVar(&agents, "agents", false, "also suspend every agent and end the host; they resume at the next start")
	return cmd
}

func (a *app) stop(cmd *cobra.Command, agents bool) error {
	ctx := cmd.Context()
	server, host := daemon.Server(a.home, a.program), daemon.Host(a.home, a.program)
	hostRan := host.Running(ctx)
	switch {
	case server.Running(ctx):
		if _, err := client.Local(a.home).Server.StopServer(ctx, &pb.StopServerRequest{Agents: agents}); err != nil {
			return err
		}
		if err := server.AwaitExit(ctx); err != nil {
			return err
		}
	case agents && hostRan:
		// The server, which would make this check, is down.
		if os.Getenv(home.EnvToken) != "" {
			return errors.New("only the owner may stop agents, not an agent session")
		}
		if _, err := client.NewHost(a.home).Control.Shutdown(ctx, &pb.ShutdownRequest{}); err != nil {
			return fmt.Errorf("stop the host: %w", err)
		}
	default:
		a.output(cmd).remark("The server is not running.")
	}
	if agents && hostRan {
		return host.AwaitExit(ctx)
	}
	return nil
}
