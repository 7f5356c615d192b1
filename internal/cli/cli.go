// Package cli is the kango command line. Its commands are thin callers of the API.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"connectrpc.com/connect"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/kango/kango/internal/client"
	"github.com/kango/kango/internal/daemon"
	"github.com/kango/kango/internal/home"
	"github.com/kango/kango/internal/version"
	pb "github.com/kango/kango/proto/kango/v1"
)

// Daemons are the processes that run in the background. The program passes them in,
// so that no client package imports the server.
type Daemons struct {
	Serve func(ctx context.Context, dir home.Dir, address string) error
	Host  func(ctx context.Context, dir home.Dir) error
	// Query answers one query for the server.
	Query func(ctx context.Context, database string, in io.Reader, out io.Writer) error
}

// app is what all commands share.
type app struct {
	Daemons
	home    home.Dir
	program string
	// projectName and json are the values of --project and --json.
	projectName string
	json        bool
}

// Main runs the command line and returns the exit code.
func Main(daemons Daemons) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	err := (&app{Daemons: daemons}).root().ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	message := client.Message(err)
	if _, rpc := errors.AsType[*connect.Error](err); rpc && !connect.IsWireError(err) && ctx.Err() == nil {
		message = "the server went away before it answered; run the command again to restart it (" + message + ")"
	}
	fmt.Fprintln(os.Stderr, "kango:", printable(message))
	if errors.Is(err, daemon.ErrLocked) {
		return daemon.ExitLocked
	}
	return 1
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "kango",
		Short: "A kanban board that runs coding agents",
		Long: "Kango is a kanban board that runs coding agents, each in its own git worktree.\n" +
			"With no command, it does what `kango open` does.",
		Example: "  kango open ~/code/shop\n  kango task add \"Fix the login form\" --column Executing\n  kango attach 1",
		Version: version.String(), SilenceErrors: true, SilenceUsage: true,
		RunE: a.open,
		PersistentPreRunE: func(*cobra.Command, []string) (err error) {
			if a.home, err = home.Find(); err == nil {
				a.program, err = os.Executable()
			}
			return err
		},
	}
	root.PersistentFlags().StringVar(&a.projectName, "project", "", "the project's `name` (default: the one that holds the working directory)")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		if _, unknown := errors.AsType[*pflag.NotExistError](err); unknown {
			err = fmt.Errorf("%w; put -- before text that starts with a dash", err)
		}
		return fmt.Errorf("%w\nSee `%s --help`", err, cmd.CommandPath())
	})
	root.AddCommand(a.openCommand(), a.serveCommand(), a.hostCommand(), a.statusCommand(), a.stopCommand(),
		a.projectCommand(), a.taskCommand(), a.agentCommand(), a.attachCommand(), a.hookCommand(), a.mcpCommand(),
		a.columnCommand(), a.profileCommand(), a.backlogCommand(), a.labelCommand(), a.shortcutCommand(), a.groupCommand(),
		a.configCommand(), a.queryCommand(), a.tokenCommand(), a.leftoverCommand(), a.portCommand(), a.backupCommand(), a.serviceCommand(),
		a.exportCommand(), a.importCommand())
	return root
}

// group returns a command that only holds others.
func group(name, short string, commands ...*cobra.Command) *cobra.Command {
	parent := &cobra.Command{
		Use: name, Short: short, Example: commands[0].Example, Args: cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				return fmt.Errorf("there is no command %q; see `%s --help`", args[0], cmd.CommandPath())
			}
			return cmd.Help()
		},
	}
	parent.AddCommand(commands...)
	return parent
}

// takes accepts between least and most arguments.
func takes(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) > most {
			return fmt.Errorf("too many arguments; put quotes around text with spaces\nUsage: %s", cmd.UseLine())
		}
		if len(args) < least {
			return fmt.Errorf("an argument is missing\nUsage: %s", cmd.UseLine())
		}
		return nil
	}
}

// printsData gives a command the --json flag.
func (a *app) printsData(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().BoolVar(&a.json, "json", false, "print JSON")
	return cmd
}

// call is one run of a command that talks to the server.
type call struct {
	*client.Client
	output
	args []string
	// project is set for commands that work inside one.
	project *pb.Project
}

type runFunc = func(*cobra.Command, []string) error

// withServer starts the server if need be, and then runs a command.
func (a *app) withServer(run func(context.Context, call) error) runFunc {
	return func(cmd *cobra.Command, args []string) error {
		if err := daemon.Server(a.home, a.program).Ensure(cmd.Context()); err != nil {
			return err
		}
		return run(cmd.Context(), call{Client: client.Local(a.home), output: a.output(cmd), args: args})
	}
}

// inProject is withServer for a command that works on one project.
func (a *app) inProject(run func(context.Context, call) error) runFunc {
	return a.withServer(func(ctx context.Context, c call) (err error) {
		if c.project, err = a.findProject(ctx, c.Client); err != nil {
			return err
		}
		c.remarkOnWarnings(c.project)
		return run(ctx, c)
	})
}

// findProject returns the project that --project names, or else the one that holds the working directory.
func (a *app) findProject(ctx context.Context, api *client.Client) (project *pb.Project, err error) {
	selector := a.projectName
	if selector == "" {
		if selector, err = os.Getwd(); err != nil {
			return nil, fmt.Errorf("the working directory is gone; change to another, or use --project: %w", err)
		}
	}
	response, err := api.Projects.GetProject(ctx, &pb.GetProjectRequest{Project: selector})
	if connect.CodeOf(err) == connect.CodeNotFound && a.projectName == "" {
		// Outside any project, a token still has its own.
		if bound, err := api.Projects.GetProject(ctx, &pb.GetProjectRequest{}); err == nil {
			return bound.GetProject(), nil
		}
	}
	return response.GetProject(), err
}
