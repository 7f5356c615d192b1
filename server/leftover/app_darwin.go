package leftover

import (
	"strings"

	"github.com/shirou/gopsutil/v4/process"
)

// canShowWindows looks for an app bundle. Python runs from one inside its framework.
func canShowWindows(member tagged) bool {
	program, _ := (&process.Process{Pid: member.PID}).Exe()
	return strings.Contains(program, ".app/Contents/MacOS/") && !strings.Contains(program, ".framework/")
}
