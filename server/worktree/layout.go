package worktree

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/kango/kango/server/machine"
)

// StrayMark is in the name of a saved folder that is no checkpoint.
const StrayMark = "-stray-"

// refPrefix names the set by the end of its folder's name, because two data folders can have boards for one repository.
func refPrefix(kind, number, folder string) string {
	return fmt.Sprintf("refs/kango/%s/%s/%s/", kind, number, folder[strings.LastIndexByte(folder, '-')+1:])
}

// refs is the prefix of a task's private refs of one kind.
func (s *Set) refs(kind string, number int64) string {
	return refPrefix(kind, fmt.Sprint(number), filepath.Base(s.folders.Worktrees))
}

// PrivateRefs is the pattern of all the refs that hold saved work, given the name of a set's folder of worktrees.
func PrivateRefs(folder string) string { return refPrefix("*", "*", folder) + "*" }

// StateIn returns the git state in a checkpoint's folder, or "" if it has none.
func StateIn(files machine.Machine, checkpointFolder string) string {
	names, _ := files.List(filepath.Join(checkpointFolder, gitFolder))
	if len(names) == 0 {
		return ""
	}
	return filepath.Join(checkpointFolder, gitFolder, names[0])
}
