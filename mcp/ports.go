package mcp

import (
	"context"
	"fmt"
	"strings"

	"github.com/kango/kango/internal/boards"
	"github.com/kango/kango/mcp/catalogue"
	pb "github.com/kango/kango/proto/kango/v1"
)

func (b Backend) portTools() []catalogue.Tool {
	return []catalogue.Tool{
		scoped(b, "reserve_dev_ports", catalogue.Acts, "Get TCP ports that no other task will get, before starting a dev server. Asking again gives the same ones.", b.reservePorts),
		scoped(b, "check_dev_ports", catalogue.Reads, "Probe a task's reserved ports, and any others. Reserves nothing.", b.checkPorts),
	}
}

type reserveArguments struct {
	Task  string `json:"taskId,omitempty" jsonschema:"Default: your own"`
	Count *int32 `json:"count,omitempty" jsonschema:"How many in all, 1 to 10"`
	selector
}

type checkArguments struct {
	Task  string  `json:"taskId,omitempty" jsonschema:"Default: your own"`
	Ports []int32 `json:"ports,omitempty" jsonschema:"Up to 20"`
	selector
}

type portList struct {
	Ports []boards.Port `json:"ports"`
}

func listPorts(ports []*pb.DevPort, remark string) (string, portList) {
	reply, texts := portList{[]boards.Port{}}, []string{}
	for _, message := range ports {
		port := boards.PortOf(message)
		busy := when(port.InUse && strings.HasPrefix(port.State, "reserved"), ", and in use")
		reply.Ports, texts = append(reply.Ports, port), append(texts, fmt.Sprintf("%d: %s%s", port.Port, port.State, busy))
	}
	return lines(append(texts, remark)...), reply
}

func (b Backend) reservePorts(ctx context.Context, project *pb.Project, a reserveArguments) (string, portList, error) {
	response, err := b.Ports.ReservePorts(ctx, &pb.ReservePortsRequest{Project: project.GetId(), Task: a.Task, Count: a.Count})
	got := int32(len(response.GetPorts()))
	text, reply := listPorts(response.GetPorts(), when(got == 0 || a.Count != nil && got < *a.Count, "The range ran out; use the project's own ports for the rest."))
	return text, reply, err
}

func (b Backend) checkPorts(ctx context.Context, project *pb.Project, a checkArguments) (string, portList, error) {
	response, err := b.Ports.ListPorts(ctx, &pb.ListPortsRequest{Project: project.GetId(), Task: a.Task, Ports: a.Ports})
	text, reply := listPorts(response.GetPorts(), when(len(response.GetPorts()) == 0, "The task holds no port."))
	return text, reply, err
}
