package worktree

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const maxSlug = 20

// Slug gives the ASCII words of a text, in lower case and joined by dashes. It can be empty.
func Slug(text string) string {
	unaccented := strings.Map(func(c rune) rune {
		if unicode.Is(unicode.Mn, c) {
			return -1
		}
		return unicode.ToLower(c)
	}, norm.NFKD.String(text))
	words := strings.FieldsFunc(unaccented, func(c rune) bool { return (c < 'a' || c > 'z') && (c < '0' || c > '9') })
	slug := strings.Join(words, "-")
	if len(slug) <= maxSlug {
		return slug
	}
	if cut := strings.LastIndexByte(slug[:maxSlug+1], '-'); cut > 0 {
		return slug[:cut]
	}
	return slug[:maxSlug]
}

// NameBranch returns a name for a task's branch that no branch has.
func (s *Set) NameBranch(ctx context.Context, title string, number int64) (string, error) {
	stem := strings.TrimPrefix(Slug(title)+"-"+strconv.FormatInt(number, 10), "-")
	for name, try := stem, 2; ; name, try = fmt.Sprintf("%s-%d", stem, try), try+1 {
		// The pattern also finds a branch that uses the name as a folder.
		taken, err := s.Repo().Output(ctx, "for-each-ref", "--count=1", "refs/heads/"+name, "refs/remotes/origin/"+name)
		if err != nil || taken == "" {
			return name, err
		}
	}
}

// RetireBranch keeps a branch's commits in a private ref and deletes the branch.
// A branch that someone has checked out stays.
func (s *Set) RetireBranch(ctx context.Context, number int64, branch string) error {
	tip, err := s.Repo().Tip(ctx, branch)
	if err != nil || tip == "" {
		return err
	}
	if s.CheckFree(ctx, branch) != nil {
		return ctx.Err()
	}
	if err := s.keep(ctx, fmt.Sprintf("refs/kango/heads/%d/%s", number, newName()), tip); err != nil {
		return err
	}
	return s.change(ctx, "branch", "--delete", "--force", branch)
}
