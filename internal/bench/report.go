package main

import "fmt"

// comparison is one figure of Kango's beside its peer's.
type comparison struct {
	work        string
	unit        string
	kango, peer float64
	peerName    string
	// lowerIsBetter is for times and sizes, as opposed to rates.
	lowerIsBetter bool
	// goal is how many times better Kango should be: 4 for "a quarter".
	goal float64
}

// report prints a benchmark's results as they come. A missed goal is shown, and is no error.
type report struct{}

func (*report) compare(c comparison) {
	ratio := c.kango / c.peer
	if c.lowerIsBetter {
		ratio = 1 / ratio
	}
	verdict := "met"
	if ratio < c.goal {
		verdict = "MISSED"
	}
	fmt.Printf("  %-20s Kango %9.2f   %s %9.2f %s   %5.1fx, goal %gx: %s\n",
		c.work, c.kango, c.peerName, c.peer, c.unit, ratio, c.goal, verdict)
}

// note prints a figure that has no peer, or why something was left out.
func (*report) note(format string, values ...any) { fmt.Printf("  "+format+"\n", values...) }
