package boards

import pb "github.com/kango/kango/proto/kango/v1"

// Port is a dev-server port as the CLI and the tools give it.
type Port struct {
	Port  int32  `json:"port"`
	State string `json:"state"`
	InUse bool   `json:"inUse"`
}

// PortOf puts a port's state into words.
func PortOf(p *pb.DevPort) Port {
	port := Port{Port: p.GetPort(), State: "free", InUse: p.GetInUse()}
	switch {
	case p.GetHolder() == pb.PortHolder_PORT_HOLDER_THIS_TASK:
		port.State = "reserved by this task"
	case p.GetHolder() == pb.PortHolder_PORT_HOLDER_OTHER_TASK:
		port.State = "reserved by another task"
	case p.GetInUse():
		port.State = "in use outside Kango"
	}
	return port
}
