package leftover

import (
	"bytes"
	"fmt"
	"os"
)

// canShowWindows looks for the libraries that every X11 or Wayland toolkit loads.
func canShowWindows(member tagged) bool {
	if !member.display {
		return false
	}
	libraries, _ := os.ReadFile(fmt.Sprintf("/proc/%d/maps", member.PID))
	return bytes.Contains(libraries, []byte("/libXcursor.so")) || bytes.Contains(libraries, []byte("/libwayland-client.so"))
}
