package vt

import (
	"encoding/base64"
	"strings"
	"unicode"

	"github.com/kango/kango/internal/screen"
	pb "github.com/kango/kango/proto/kango/v1"
)

const (
	// maxTextBytes is where a title, a notification or a field of a status is cut.
	maxTextBytes     = 4096
	maxNotifications = 8
	maxStatuses      = 256
)

// Status is a program's OSC 7501 report of what it is doing.
type Status struct {
	// State is idle, working, blocked, done, error or clear, as the program wrote it.
	State string
	// Kind is what a blocked program waits for, such as permission.
	Kind    string
	Message string
}

// effects counts what viewers act on once. A view compares the counts with those it last saw.
type effects struct {
	bells, copies, notices int
	clipboard              string
	// notifications are the latest few.
	notifications []*pb.ScreenNotification
}

// TakeStatuses returns the status reports since the last call, oldest first.
func (t *Terminal) TakeStatuses() []Status {
	statuses := t.statuses
	t.statuses = nil
	return statuses
}

func (t *Terminal) dispatchOSC(command, argument string, terminator byte) {
	// A reply ends the way its query did.
	end := "\x1b\\"
	if terminator == bell {
		end = "\a"
	}
	switch command {
	case "0", "2":
		t.title = printable(argument)
	case "4", "10", "11", "12", "104", "110", "111", "112":
		t.colorCommand(command, argument, end)
	case "8":
		_, link, _ := strings.Cut(argument, ";")
		if t.link = ""; len(link) <= screen.MaxLinkBytes {
			t.link = printable(link)
		}
	case "9":
		// After a number, this is one of ConEmu's commands, such as a progress bar.
		if first, _, _ := strings.Cut(argument, ";"); strings.Trim(first, "0123456789") != "" {
			t.notify("", argument)
		}
	case "777":
		if text, ok := strings.CutPrefix(argument, "notify;"); ok {
			title, body, _ := strings.Cut(text, ";")
			t.notify(title, body)
		}
	case "52":
		_, encoded, _ := strings.Cut(argument, ";")
		if text := decodeBase64(encoded); text != "" {
			t.effects.clipboard = strings.ToValidUTF8(text, "\uFFFD")
			t.effects.copies++
		}
	case "7501":
		if argument == "?" {
			t.reply("\x1b]7501;?%s", end)
		} else if status := parseStatus(argument); status.State != "" {
			t.statuses = pushBounded(t.statuses, status, maxStatuses)
		}
	}
}

func (t *Terminal) notify(title, body string) {
	notification := &pb.ScreenNotification{Title: printable(title), Body: printable(body)}
	t.effects.notifications = pushBounded(t.effects.notifications, notification, maxNotifications)
	t.effects.notices++
}

func parseStatus(fields string) (status Status) {
	for field := range strings.SplitSeq(fields, ":") {
		switch key, value, _ := strings.Cut(field, "="); key {
		case "state":
			status.State = printable(value)
		case "kind":
			status.Kind = printable(value)
		case "msg":
			status.Message = printable(decodeBase64(value))
		}
	}
	return status
}

// decodeBase64 takes text with or without padding, and returns nothing for anything else.
func decodeBase64(encoded string) string {
	text, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "="))
	if err != nil {
		return ""
	}
	return string(text)
}

// printable returns a bounded copy of text that is safe to show: valid UTF-8 on one line.
func printable(text string) string {
	text = strings.ToValidUTF8(strings.Clone(text[:min(len(text), maxTextBytes)]), "")
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t':
			return ' '
		case unicode.IsControl(r):
			return -1
		}
		return r
	}, text)
}

// pushBounded appends to a list, dropping the oldest element of a full one.
func pushBounded[T any](list []T, element T, limit int) []T {
	if len(list) == limit {
		list = list[1:]
	}
	return append(list, element)
}
