// Package mockmodel is a model server for real agent CLIs. It speaks Anthropic Messages and
// OpenAI Responses, and does the script steps in the latest user message that has any:
//
//	[[write FILE TEXT]]  write a file with the CLI's own tool
//	[[run COMMAND]]      run a shell command
//	[[escalate COMMAND]] run one that the CLI must ask about
//	[[mcp TOOL JSON]]    call one of the board's tools
//	[[await NAME]]       hold the reply until Release(NAME)
//	[[say TEXT]]         end the turn with TEXT
//
// Replies depend only on a request's content, because the CLIs also make requests of their own.
package mockmodel

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/kango/kango/internal/rig/script"
)

// Server is a running mock.
type Server struct {
	URL string

	ids      atomic.Int64
	mu       sync.Mutex // guards the fields below
	requests []Conversation
	model    string
	gates    map[string]chan struct{}
}

// Conversation is what one request showed the model.
type Conversation []Turn

// Turn is a user's message and the results of the tools that were called after it.
type Turn struct {
	Text    string
	Results []string
}

// Start runs a mock on loopback until the test ends.
func Start(t testing.TB) *Server {
	s := &Server{gates: map[string]chan struct{}{}}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/messages", s.serveMessages)
	mux.HandleFunc("POST /v1/responses", s.serveResponses)
	server := httptest.NewServer(mux)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	s.URL = server.URL
	return s
}

// Requests returns the conversations of the requests that offered tools, oldest first.
func (s *Server) Requests() []Conversation {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// LastModel returns the model that the latest of those requests asked for.
func (s *Server) LastModel() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.model
}

// Release lets replies that await the name go on.
func (s *Server) Release(name string) { close(s.gate(name)) }

func (s *Server) gate(name string) chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.gates[name] == nil {
		s.gates[name] = make(chan struct{})
	}
	return s.gates[name]
}

// addText notes a user's text. Text with no steps, such as a CLI's own reminder, joins the turn before it.
func (c *Conversation) addText(text string) {
	if len(*c) == 0 || len(script.Parse(text)) > 0 {
		*c = append(*c, Turn{})
	}
	(*c)[len(*c)-1].Text += text
}

func (c *Conversation) addResult(result string) {
	if len(*c) > 0 {
		last := &(*c)[len(*c)-1]
		last.Results = append(last.Results, result)
	}
}

// next returns the step that answers a request: a tool call, or something to say.
func (s *Server) next(ctx context.Context, model string, conversation Conversation, hasTools bool) script.Step {
	fallback := script.Step{Verb: "say", Rest: "OK."}
	if !hasTools || len(conversation) == 0 {
		return fallback
	}
	s.mu.Lock()
	s.requests, s.model = append(s.requests, conversation), model
	s.mu.Unlock()
	turn := conversation[len(conversation)-1]
	done := len(turn.Results)
	for _, step := range script.Parse(turn.Text) {
		switch {
		case step.Verb == "await" && done == 0:
			select {
			case <-s.gate(step.Rest):
			case <-ctx.Done():
			}
		case step.Verb == "await":
		case step.Verb == "say" || done == 0:
			return step
		default:
			done--
		}
	}
	return fallback
}

func (s *Server) newID(prefix string) string { return fmt.Sprintf("%s_%d", prefix, s.ids.Add(1)) }

func readRequest[T any](w http.ResponseWriter, r *http.Request) (request T, ok bool) {
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return request, false
	}
	w.Header().Set("Content-Type", "text/event-stream")
	return request, true
}

// sendEvent writes one server-sent event. Its fields are JSON members, each after a comma.
func sendEvent(w io.Writer, kind, fields string) {
	fmt.Fprintf(w, "event: %s\ndata: {\"type\":%q%s}\n\n", kind, kind, fields)
}

// quote gives a JSON string.
func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

// part is a piece of a message in either API.
type part struct {
	Type    string  `json:"type"`
	Text    string  `json:"text"`
	Content content `json:"content"`
}

// content is a list of parts, which both APIs also write as one string.
type content []part

func (c *content) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		*c = content{{Type: "text", Text: text}}
		return nil
	}
	return json.Unmarshal(data, (*[]part)(c))
}

func (c content) text() (text string) {
	for _, p := range c {
		text += p.Text
	}
	return text
}
