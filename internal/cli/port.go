package cli

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kango/kango/internal/boards"
	pb "github.com/kango/kango/proto/kango/v1"
)

func (a *app) portCommand() *cobra.Command {
	return group("port", "Keep the dev servers of tasks on ports of their own", a.portReserve(), a.portCheck())
}

func (a *app) portReserve() *cobra.Command {
	var count int32
	cmd := command("reserve [N]", "Print a task's ports, reserving them first if need be; an agent may leave out N", "kango port reserve 12 --count 2", 0, 1,
		a.inProject(func(ctx context.Context, c call) error {
			response, err := c.Ports.ReservePorts(ctx, &pb.ReservePortsRequest{Project: c.project.GetId(), Task: strings.Join(c.args, ""), Count: &count})
			if err != nil {
				return err
			}
			ports, text := []int32{}, ""
			for _, port := range response.GetPorts() {
				ports, text = append(ports, port.GetPort()), text+fmt.Sprintln(port.GetPort())
			}
			if err := show(c.output, ports, text); err != nil || len(ports) == int(count) {
				return err
			}
			return fmt.Errorf("only %d of %d ports were free; widen the range with `kango config set devServer.portRangeEnd PORT`", len(ports), count)
		}))
	cmd.Flags().Int32Var(&count, "count", 1, "how many ports the task needs in all")
	return a.printsData(cmd)
}

func (a *app) portCheck() *cobra.Command {
	var ports []int32
	cmd := command("check [N]", "Probe a task's ports, and any others", "kango port check 12 --port 3000,5173", 0, 1,
		a.inProject(func(ctx context.Context, c call) error {
			response, err := c.Ports.ListPorts(ctx, &pb.ListPortsRequest{Project: c.project.GetId(), Task: strings.Join(c.args, ""), Ports: ports})
			if err != nil {
				return err
			}
			return list(c, response.GetPorts(), boards.PortOf, "The task holds no port. Get one with `kango port reserve N`.", []string{"PORT", "IN USE", "STATE"},
				func(p boards.Port) []string {
					return []string{strconv.Itoa(int(p.Port)), map[bool]string{true: "yes", false: "no"}[p.InUse], p.State}
				})
		}))
	cmd.Flags().Int32SliceVar(&ports, "port", nil, "other `ports` to probe")
	return a.printsData(cmd)
}
