package model

import (
	"log/slog"
	"time"
)

const noticeLifetime = 10 * time.Second

// Dismiss removes the notice.
func (w *Workspace) Dismiss() {
	w.view.Notice = Notice{}
	w.update()
}

func (w *Workspace) notify(tone Tone, text string) {
	if tone == Failure {
		slog.Warn(text)
	}
	notice := Notice{Text: text, Tone: tone}
	w.view.Notice = notice
	w.after(noticeLifetime, func() {
		if w.view.Notice == notice {
			w.view.Notice = Notice{}
		}
	})
}

// after runs a function and an update on the UI thread, later.
func (w *Workspace) after(delay time.Duration, run func()) {
	w.post.After(delay, func() {
		run()
		w.update()
	})
}

// Complain shows a notice of something that failed in the app itself.
func (w *Workspace) Complain(what string, err error) {
	w.notify(Failure, what+": "+reason(err))
	w.update()
}
