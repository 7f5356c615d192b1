// Package version tells which build of Kango this is.
package version

import "runtime/debug"

// String returns the module version that the go command stamped, or "dev" if it stamped none.
func String() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "dev"
}
