// Package devport keeps the dev servers of tasks off each other's TCP ports.
package devport

import (
	"context"
	"maps"
	"math"
	"slices"

	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/board"
	"github.com/kango/kango/server/fault"
	"github.com/kango/kango/server/store/global"
)

// The limits of one request.
const (
	maxReserved = 10
	maxChecked  = 20
)

// Ledger is the reservations of all projects.
type Ledger struct{ Projects *board.Registry }

// holders has the task that holds each reserved port.
type holders map[int32]string

// holders leaves out tasks that are on no board any more, such as those of a removed project.
func (l Ledger) holders(ctx context.Context, q *global.Queries) (holders, error) {
	rows, err := q.ListDevPorts(ctx)
	held := holders{}
	for _, row := range rows {
		if l.Projects.Feed.Task(row.TaskID) != nil {
			held[int32(row.Port)] = row.TaskID
		}
	}
	return held, err
}

func (h holders) portsOf(taskID string) []int32 {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(h)), func(port int32) bool { return h[port] != taskID })
}

func (h holders) describe(ctx context.Context, taskID string, ports []int32) (described []*pb.DevPort) {
	for _, port := range ports {
		one := &pb.DevPort{Port: port, InUse: inUse(ctx, port, probe(ctx, port))}
		if holder, held := h[port]; held && holder == taskID {
			one.Holder = pb.PortHolder_PORT_HOLDER_THIS_TASK
		} else if held {
			one.Holder = pb.PortHolder_PORT_HOLDER_OTHER_TASK
		}
		described = append(described, one)
	}
	return described
}

// Reserve returns count ports of a task, or as many as the range has room for.
// Those that it holds come first, so asking again gives the same answer.
func (l Ledger) Reserve(ctx context.Context, task *pb.Task, count int) (reserved []*pb.DevPort, _ error) {
	if count < 1 || count > maxReserved {
		return nil, fault.Invalid("count is %d; ask for 1 to %d ports", count, maxReserved)
	}
	config := l.Projects.Settings.Current().DevServer
	// Transactions take turns, so two tasks cannot both find one port free.
	err := l.Projects.DB.Write(ctx, func(q *global.Queries) error {
		held, err := l.holders(ctx, q)
		ports := held.portsOf(task.GetId())
		for port := int32(config.PortRangeStart); err == nil && len(ports) < count && int(port) <= config.PortRangeEnd; port++ {
			if held[port] == "" && probe(ctx, port) == nil {
				held[port], ports = task.GetId(), append(ports, port)
				err = q.InsertDevPort(ctx, global.InsertDevPortParams{Port: int64(port), TaskID: task.GetId()})
			}
		}
		reserved = held.describe(ctx, task.GetId(), ports[:min(count, len(ports))])
		return err
	})
	return reserved, err
}

// Check describes a task's ports and some others. The task may be "".
func (l Ledger) Check(ctx context.Context, taskID string, ports []int32) ([]*pb.DevPort, error) {
	if len(ports) > maxChecked {
		return nil, fault.Invalid("%d ports are too many; check at most %d at a time", len(ports), maxChecked)
	}
	for _, port := range ports {
		if port < 1 || port > math.MaxUint16 {
			return nil, fault.Invalid("%d is no port; ports go from 1 to 65535", port)
		}
	}
	held, err := l.holders(ctx, l.Projects.DB.Read)
	ports = append(held.portsOf(taskID), ports...)
	slices.Sort(ports)
	return held.describe(ctx, taskID, slices.Compact(ports)), err
}

// Release ends a task's reservations. It writes nothing for a task that has none.
func (l Ledger) Release(ctx context.Context, taskID string) error {
	if held, err := l.holders(ctx, l.Projects.DB.Read); err != nil || len(held.portsOf(taskID)) == 0 {
		return err
	}
	return l.Projects.DB.Write(ctx, func(q *global.Queries) error { return q.DeleteDevPorts(ctx, taskID) })
}
