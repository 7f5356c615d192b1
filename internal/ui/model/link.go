package model

import (
	"context"
	"errors"
	"strings"
	"time"
	"unicode"

	"connectrpc.com/connect"

	"github.com/kango/kango/internal/client"
)

// linkPatience is well above the mirror's longest pause between tries.
const linkPatience = 10 * time.Second

// Link is the state of the connection to the server.
type Link struct {
	Live bool
	// Loaded is false until the server's first answer. After it, a lost link leaves the last board showing.
	Loaded bool
	// Trouble is empty while the link is live, or is being made for the first time.
	Trouble string
	// CanStart says that StartServer may help.
	CanStart bool
}

// StartServer starts the server unless it runs. A server that stops is not started again
// unasked, since the user may have stopped it.
func (w *Workspace) StartServer() {
	if w.options.StartServer == nil || w.starting {
		return
	}
	w.starting, w.startErr = true, nil
	w.update()
	call(w, func(ctx context.Context) (struct{}, error) { return struct{}{}, w.options.StartServer(ctx) },
		func(_ struct{}, err error) {
			// After a success, it is starting until the mirror has caught up, or the server has evidently gone again.
			if w.starting, w.startErr = w.starting && err == nil, err; w.starting {
				w.post.After(linkPatience, func() {
					w.starting = false
					w.update()
				})
			}
		})
}

func (w *Workspace) link() Link {
	lost := w.mirror.Lost()
	if lost == nil {
		w.everLinked, w.starting, w.startErr = true, false, nil
	}
	link := Link{Live: lost == nil, Loaded: w.everLinked}
	switch {
	case lost == nil:
	case w.starting && w.everLinked:
		link.Trouble = "Starting the server…"
	case w.starting, errors.Is(lost, client.ErrConnecting) && w.startErr == nil:
	case w.startErr != nil:
		link.Trouble, link.CanStart = sentence(w.startErr.Error()), true
	case refused(lost):
		link.Trouble = sentence(client.Message(lost))
	default:
		link.Trouble, link.CanStart = "The server does not answer. Kango reconnects as soon as it is back.", w.options.StartServer != nil
	}
	return link
}

func refused(err error) bool {
	code := connect.CodeOf(err)
	return code == connect.CodeUnauthenticated || code == connect.CodePermissionDenied
}

// reason words a failed call for a person. It is empty for no error.
func reason(err error) string {
	switch {
	case err == nil:
		return ""
	case connect.CodeOf(err) == connect.CodeUnavailable && !connect.IsWireError(err):
		return "the server does not answer; try again once it is back"
	default:
		return client.Message(err)
	}
}

// sentence gives an error's text a capital, unless it starts with a name or a path.
func sentence(text string) string {
	word, _, _ := strings.Cut(text, " ")
	if word == "" || word == "kango" || word == "git" || strings.ContainsFunc(word, func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLower(r) }) {
		return text
	}
	return strings.ToUpper(text[:1]) + text[1:]
}
