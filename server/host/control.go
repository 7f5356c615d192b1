package host

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"connectrpc.com/connect"
	"golang.org/x/sys/unix"

	pb "github.com/kango/kango/proto/kango/v1"
	rpc "github.com/kango/kango/proto/kango/v1/kangov1connect"
)

var _ rpc.HostServiceHandler = (*host)(nil)

func (h *host) Spawn(_ context.Context, request *pb.SpawnRequest) (*pb.SpawnResponse, error) {
	id := request.GetTerminalId()
	if !validID(id) {
		return nil, refuse(connect.CodeInvalidArgument, "a terminal id is up to %d letters, digits and dashes, not %q", maxIDLength, id)
	}
	// The lock is held throughout, so that a program's first hook finds its terminal.
	h.mu.Lock()
	defer h.mu.Unlock()
	if t := h.terminals[id]; t != nil {
		return &pb.SpawnResponse{Pid: t.pid}, nil
	}
	if leader, err := readLeader(h.store.ended(id)); err == nil {
		return &pb.SpawnResponse{Pid: leader.PID}, nil
	}
	if h.stopping {
		return nil, refuse(connect.CodeUnavailable, "the host is shutting down")
	}
	cmd, err := command(request)
	if err != nil {
		return nil, err
	}
	t, err := h.start(request, cmd)
	if err != nil {
		return nil, refuse(connect.CodeFailedPrecondition, "cannot run %s: %w%s", cmd.Path, osCause(err), startAdvice(cmd.Path, err))
	}
	h.terminals[id] = t
	return &pb.SpawnResponse{Pid: t.pid}, nil
}

func command(request *pb.SpawnRequest) (*exec.Cmd, error) {
	arguments, dir := request.GetArguments(), request.GetDirectory()
	if len(arguments) == 0 || !filepath.IsAbs(arguments[0]) {
		return nil, refuse(connect.CodeInvalidArgument, "the first argument must be the program's absolute path")
	}
	// A failed start does not say whether the program or the folder was at fault.
	if err := unix.Access(dir+"/.", unix.X_OK); err != nil {
		return nil, refuse(connect.CodeFailedPrecondition, "cannot enter the folder %s: %w", dir, err)
	}
	environment := slices.Concat(request.GetEnvironment(), []string{"TERM=xterm-256color", "COLORTERM=truecolor"})
	return &exec.Cmd{Path: arguments[0], Args: arguments, Dir: dir, Env: environment}, nil
}

// osCause leaves out the name of the system call, which tells a user nothing.
func osCause(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok && failure.Op == "fork/exec" {
		return failure.Err
	}
	return err
}

func startAdvice(program string, err error) string {
	_, missing := os.Stat(program)
	switch {
	case errors.Is(err, unix.ENOENT) && missing == nil:
		return "; it needs an interpreter that is missing, so check its #! line"
	case errors.Is(err, unix.EACCES):
		return "; check that it is an executable file"
	case errors.Is(err, unix.ENOEXEC):
		return "; a script needs a #! line"
	case errors.Is(err, unix.E2BIG):
		return "; shorten the prompt"
	case errors.Is(err, unix.EINVAL):
		return "; an argument may hold a NUL character"
	default:
		return ""
	}
}

func (h *host) Submit(ctx context.Context, request *pb.SubmitRequest) (*pb.SubmitResponse, error) {
	t := h.find(request.GetTerminalId())
	if t == nil {
		return nil, errNotRunning()
	}
	return &pb.SubmitResponse{}, t.submit(ctx, request)
}

func (h *host) Terminate(ctx context.Context, request *pb.TerminateRequest) (_ *pb.TerminateResponse, err error) {
	if t := h.find(request.GetTerminalId()); t != nil {
		err = t.end(ctx, pb.ExitCause_EXIT_CAUSE_TERMINATED)
	}
	return &pb.TerminateResponse{}, err
}

func (h *host) Forget(ctx context.Context, request *pb.ForgetRequest) (*pb.ForgetResponse, error) {
	id := request.GetTerminalId()
	if t := h.find(id); t != nil {
		if !t.reporter.hasExited() {
			return nil, refuse(connect.CodeFailedPrecondition, "terminal %s is still running; terminate it first", id)
		}
		if err := await(ctx, t.done); err != nil {
			return nil, err
		}
		h.remove(id)
	}
	return &pb.ForgetResponse{}, h.store.forget(id)
}

func (h *host) Shutdown(ctx context.Context, _ *pb.ShutdownRequest) (*pb.ShutdownResponse, error) {
	h.stop()
	return &pb.ShutdownResponse{}, await(ctx, h.stopped)
}

func await(ctx context.Context, done <-chan struct{}) error {
	select {
	case <-done:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
