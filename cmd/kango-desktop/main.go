// Kango-desktop is Kango's window: the board, and the terminals of its agents.
package main

import (
	"flag"
	"fmt"
	"log/slog"
	"os"
	"runtime/debug"

	"fyne.io/fyne/v2/app"

	"github.com/kango/kango/desktop"
	"github.com/kango/kango/internal/home"
	"github.com/kango/kango/internal/logbook"
)

const (
	process = "desktop"
	// Much of the heap is fonts, which are quick to collect around. The default would keep as much again free.
	gcPercent = 25
)

func main() {
	project := flag.String("project", "", "the `ID` of the project to show first")
	flag.Parse()
	if flag.NArg() > 0 {
		fmt.Fprintf(os.Stderr, "kango-desktop takes no argument; to open a repository, run: kango open %s\n", flag.Arg(0))
		os.Exit(2)
	}
	dir, err := home.Find()
	if err != nil {
		fmt.Fprintln(os.Stderr, "kango-desktop:", err)
		os.Exit(1)
	}
	logbook.Open(dir, process, func() bool { return false })
	slog.SetLogLoggerLevel(slog.LevelWarn) // Fyne reports its errors through package log.
	defer recordPanic(dir)
	debug.SetGCPercent(gcPercent)
	app.SetMetadata(desktop.Metadata)
	desktop.Run(app.NewWithID(desktop.Metadata.ID), dir, *project)
}

// recordPanic covers the UI thread. logbook.WatchForCrash is for one process of a kind, and windows can be many.
func recordPanic(dir home.Dir) {
	if cause := recover(); cause != nil {
		logbook.RecordPanic(dir, process, fmt.Sprint(cause))
		panic(cause)
	}
}
