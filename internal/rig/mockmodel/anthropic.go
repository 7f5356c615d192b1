package mockmodel

import (
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/kango/kango/internal/mcpconfig"
	"github.com/kango/kango/internal/rig/script"
)

type messagesRequest struct {
	Model    string            `json:"model"`
	Tools    []json.RawMessage `json:"tools"`
	Messages []struct {
		Role    string  `json:"role"`
		Content content `json:"content"`
	} `json:"messages"`
}

func (r messagesRequest) conversation() (conversation Conversation) {
	for _, message := range r.Messages {
		for _, p := range message.Content {
			if p.Type == "tool_result" {
				conversation.addResult(p.Content.text())
			} else if message.Role == "user" {
				conversation.addText(p.Text)
			}
		}
	}
	return conversation
}

func (s *Server) serveMessages(w http.ResponseWriter, r *http.Request) {
	request, ok := readRequest[messagesRequest](w, r)
	if !ok {
		return
	}
	step := s.next(r.Context(), request.Model, request.conversation(), len(request.Tools) > 0)
	block, delta, stop := `{"type":"text","text":""}`, fmt.Sprintf(`{"type":"text_delta","text":%s}`, quote(step.Rest)), "end_turn"
	if step.Verb != "say" {
		name, input := claudeTool(step)
		block = fmt.Sprintf(`{"type":"tool_use","id":%q,"name":%q,"input":{}}`, s.newID("toolu"), name)
		delta, stop = fmt.Sprintf(`{"type":"input_json_delta","partial_json":%s}`, quote(input)), "tool_use"
	}
	sendEvent(w, "message_start", fmt.Sprintf(
		`,"message":{"id":%q,"type":"message","role":"assistant","model":%q,"content":[],"usage":{"input_tokens":100,"output_tokens":1}}`,
		s.newID("msg"), request.Model))
	sendEvent(w, "content_block_start", `,"index":0,"content_block":`+block)
	sendEvent(w, "content_block_delta", `,"index":0,"delta":`+delta)
	sendEvent(w, "content_block_stop", `,"index":0`)
	sendEvent(w, "message_delta", fmt.Sprintf(`,"delta":{"stop_reason":%q},"usage":{"output_tokens":10}`, stop))
	sendEvent(w, "message_stop", "")
}

func claudeTool(step script.Step) (name, input string) {
	word, rest := step.Split()
	switch step.Verb {
	case "write":
		return "Write", fmt.Sprintf(`{"file_path":%s,"content":%s}`, quote(word), quote(rest+"\n"))
	case "mcp":
		return "mcp__" + mcpconfig.Name + "__" + word, rest
	default:
		return "Bash", fmt.Sprintf(`{"command":%s}`, quote(step.Rest))
	}
}
