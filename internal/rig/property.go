package rig

import (
	"flag"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

var fixSeed = sync.OnceValue(func() error {
	if flag.Lookup("rapid.seed").Value.String() != "0" {
		return nil
	}
	return flag.Set("rapid.seed", "1")
})

// Check tests a property on the same cases in every run. Pass -rapid.seed for others.
func Check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	Must(t, fixSeed())
	rapid.Check(t, property)
}
