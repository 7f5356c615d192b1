package archive

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/kango/kango/internal/home"
)

// linkToState matches a submodule's .git file, up to its place in the repository's git folder.
var linkToState = regexp.MustCompile(`^gitdir: .*?(/worktrees/[^/]+)/modules/`)

// relinkSubmodules mends saved work for its new place. A submodule and its git state name each
// other by paths that lead from the data folder to the repository and back.
func (a Archiver) relinkSubmodules(ctx context.Context, scratch home.Dir, p arrival) error {
	common, err := a.commonDir(ctx, p.project)
	// If the repository still has the original worktree's entry, the old name would lead to its submodules.
	suffix := "-" + newSuffix()
	for _, state := range savedStates(scratch.Join("saved", p.Folder)) {
		err = cmp.Or(err, os.Rename(state, state+suffix))
	}
	if err != nil {
		return err
	}
	linkToFiles := regexp.MustCompile(`(?m)^(\s*worktree = )"?.*/worktrees/` + p.Folder + `/(.*?)"?$`)
	literal := func(text string) string { return strings.ReplaceAll(text, "$", "$$") }
	folder := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(a.Projects.FolderOf(p.Project, "worktrees"))
	return filepath.WalkDir(scratch.Join("saved", p.Folder), func(path string, entry fs.DirEntry, _ error) error {
		switch {
		case entry == nil || !entry.Type().IsRegular():
			return nil
		case entry.Name() == ".git":
			return rewrite(path, linkToState, "gitdir: "+literal(common)+"${1}"+suffix+"/modules/")
		case entry.Name() == "config" && strings.Contains(path, "/modules/"):
			return rewrite(path, linkToFiles, `$1"`+literal(folder)+`/$2"`)
		default:
			return nil
		}
	})
}

func rewrite(path string, pattern *regexp.Regexp, replacement string) error {
	text, err := os.ReadFile(path)
	if err != nil || !pattern.Match(text) {
		return err
	}
	// A new file, since the old one may be shared.
	return cmp.Or(os.Remove(path), os.WriteFile(path, pattern.ReplaceAll(text, []byte(replacement)), 0o644))
}
