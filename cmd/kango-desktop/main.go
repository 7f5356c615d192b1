// Kango-desktop is Kango's window: the board, and the terminals of its agents.
package main

import (
	"flag"
	"fmt"
	"os"

	"fyne.io/fyne/v2/app"

	"github.com/kango/kango/desktop"
	"github.com/kango/kango/internal/home"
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
	app.SetMetadata(desktop.Metadata)
	desktop.Run(app.NewWithID(desktop.Metadata.ID), dir, *project)
}
