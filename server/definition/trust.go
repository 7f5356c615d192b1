package definition

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/agent"
)

// NewApproval describes something that needs the owner's approval. Its digest covers its place
// and its content, so renaming a column keeps the approval and changing the content does not.
func NewApproval(place, subject, content string) *pb.Approval {
	sum := sha256.Sum256([]byte(place + "\x00" + content))
	return &pb.Approval{Digest: hex.EncodeToString(sum[:16]), Subject: subject, Content: content}
}

// BypassApproval describes the right of agents in one place to act without asking.
func BypassApproval(place, where string) *pb.Approval {
	return NewApproval(place, "Permission bypass "+where, string(agent.ModeBypass))
}

// ShortcutApproval describes a shortcut.
func ShortcutApproval(s *pb.Shortcut) *pb.Approval {
	return NewApproval("shortcut "+s.GetLabel(), "Shortcut "+s.GetLabel(), s.GetCommand())
}

// Sensitive lists all in a definition that can run code or send data. Each comes with
// a function that takes it out of the definition.
func Sensitive(d *pb.Definition) iter.Seq2[*pb.Approval, func()] {
	return func(yield func(*pb.Approval, func()) bool) {
		more := true
		offer := func(approval *pb.Approval, disarm func()) { more = more && yield(approval, disarm) }
		for _, column := range d.GetColumns() {
			in := "in column " + column.GetName()
			if column.GetPermissionMode() == string(agent.ModeBypass) {
				offer(BypassApproval(column.GetId(), in), func() { column.PermissionMode = "" })
			}
			for _, row := range column.GetAutomations() {
				if kind, content := contentOf(row); kind != "" {
					when := row.GetTrigger() + guardsOf(row)
					subject := fmt.Sprintf("%s %s, on %s %s", kind, row.GetName(), when, in)
					offer(NewApproval(column.GetId()+" "+when+" "+kind, subject, content), func() { row.Enabled = false })
				}
			}
			for _, profile := range d.GetProfiles() {
				if strategy := profile.GetColumns()[column.GetId()]; strategy.GetPermissionMode() == string(agent.ModeBypass) {
					offer(BypassApproval(column.GetId()+" "+profile.GetId(), in+" for profile "+profile.GetName()), func() { strategy.PermissionMode = nil })
				}
			}
		}
		for _, shortcut := range d.GetShortcuts() {
			offer(ShortcutApproval(shortcut), func() { shortcut.Command = "" })
		}
	}
}

// guardsOf says what keeps a row from running, since a row that loses a guard must be seen again.
func guardsOf(row *pb.Automation) string {
	var guards []string
	if !row.GetEnabled() {
		guards = append(guards, "disabled")
	}
	if row.GetCondition() != "" {
		guards = append(guards, fmt.Sprintf("if %q", row.GetCondition()))
	}
	if row.GetFinalLine() != "" {
		guards = append(guards, fmt.Sprintf("after the line %q", row.GetFinalLine()))
	}
	if row.GetMaxRuns() > 0 {
		guards = append(guards, fmt.Sprintf("at most %d times", row.GetMaxRuns()))
	}
	if len(guards) == 0 {
		return ""
	}
	return " (" + strings.Join(guards, ", ") + ")"
}

func contentOf(row *pb.Automation) (kind, content string) {
	switch row.GetType() {
	case RunScript:
		return "Script", row.GetScript()
	case Webhook:
		content = cmp.Or(row.GetMethod(), "POST") + " " + row.GetUrl()
		for _, name := range slices.Sorted(maps.Keys(row.GetHeaders())) {
			content += "\n" + name + ": " + row.GetHeaders()[name]
		}
		return "Webhook", strings.TrimSpace(content + "\n\n" + row.GetBody())
	default:
		return "", ""
	}
}

// Digests returns the digest of each sensitive thing in a definition.
func Digests(d *pb.Definition) map[string]bool {
	digests := map[string]bool{}
	for approval := range Sensitive(d) {
		digests[approval.GetDigest()] = true
	}
	return digests
}

// NewDigests returns the digests that a change to a definition brings.
func NewDigests(before, after *pb.Definition) map[string]bool {
	old, digests := Digests(before), Digests(after)
	maps.DeleteFunc(digests, func(digest string, _ bool) bool { return old[digest] })
	return digests
}

// InForce returns a copy of a definition without what has not been approved.
func InForce(d *pb.Definition, approved map[string]bool) *pb.Definition {
	d = proto.CloneOf(d)
	for approval, disarm := range Sensitive(d) {
		if !approved[approval.GetDigest()] {
			disarm()
		}
	}
	return d
}

// WithoutSecrets returns a copy of a definition for callers other than the owner.
func WithoutSecrets(d *pb.Definition) *pb.Definition {
	d = proto.CloneOf(d)
	for _, column := range d.GetColumns() {
		for _, row := range column.GetAutomations() {
			row.Url, row.Headers = "", nil
		}
	}
	return d
}
