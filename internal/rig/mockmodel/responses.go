package mockmodel

import (
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/kango/kango/internal/mcpconfig"
	"github.com/kango/kango/internal/rig/script"
)

type responsesRequest struct {
	Model string `json:"model"`
	Input []struct {
		Type    string            `json:"type"`
		Role    string            `json:"role"`
		Content content           `json:"content"`
		Output  content           `json:"output"`
		Tools   []json.RawMessage `json:"tools"`
	} `json:"input"`
}

func (r responsesRequest) conversation() (conversation Conversation, hasTools bool) {
	for _, item := range r.Input {
		hasTools = hasTools || len(item.Tools) > 0
		if item.Type == "custom_tool_call_output" {
			conversation.addResult(item.Output.text())
		} else if item.Role == "user" {
			conversation.addText(item.Content.text())
		}
	}
	return conversation, hasTools
}

func (s *Server) serveResponses(w http.ResponseWriter, r *http.Request) {
	request, ok := readRequest[responsesRequest](w, r)
	if !ok {
		return
	}
	conversation, hasTools := request.conversation()
	step := s.next(r.Context(), request.Model, conversation, hasTools)
	item := fmt.Sprintf(`{"type":"message","id":%q,"role":"assistant","content":[{"type":"output_text","text":%s}]}`, s.newID("msg"), quote(step.Rest))
	if step.Verb != "say" {
		item = fmt.Sprintf(`{"type":"custom_tool_call","call_id":%q,"name":"exec","input":%s}`, s.newID("call"), quote("text(await tools."+codexCall(step)+")"))
	}
	id := s.newID("resp")
	sendEvent(w, "response.created", fmt.Sprintf(`,"response":{"id":%q}`, id))
	sendEvent(w, "response.output_item.done", `,"output_index":0,"item":`+item)
	sendEvent(w, "response.completed", fmt.Sprintf(`,"response":{"id":%q,"usage":{"input_tokens":100,"output_tokens":10,"total_tokens":110}}`, id))
}

// codexCall gives the JavaScript through which Codex's default model calls a tool.
func codexCall(step script.Step) string {
	word, rest := step.Split()
	switch step.Verb {
	case "write":
		return fmt.Sprintf("apply_patch(%s)", quote("*** Begin Patch\n*** Add File: "+word+"\n+"+rest+"\n*** End Patch"))
	case "mcp":
		return fmt.Sprintf("mcp__%s__%s(%s)", mcpconfig.Name, word, rest)
	case "escalate":
		return fmt.Sprintf(`exec_command({cmd:%s,sandbox_permissions:"require_escalated",justification:"The test asks."})`, quote(step.Rest))
	default:
		return fmt.Sprintf("exec_command({cmd:%s})", quote(step.Rest))
	}
}
