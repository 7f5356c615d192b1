package worktree

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/kango/kango/server/git"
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
func NameBranch(refs git.Refs, title string, number int64) string {
	stem := strings.TrimPrefix(Slug(title)+"-"+strconv.FormatInt(number, 10), "-")
	name := stem
	for try := 2; refs.Has(name) || refs.InTheWay(name) != ""; try++ {
		name = fmt.Sprintf("%s-%d", stem, try)
	}
	return name
}

// RetireBranch keeps a branch's commit in a private ref and deletes the branch.
// A branch that someone has checked out or has moved meanwhile stays.
func (s *Set) RetireBranch(ctx context.Context, number int64, branch, tip string) error {
	if s.CheckFree(ctx, branch) != nil {
		return ctx.Err()
	}
	if err := s.keepHead(ctx, number, tip); err != nil {
		return err
	}
	return s.Repo().Run(ctx, "update-ref", "-d", "refs/heads/"+branch, tip)
}

// ReviveBranch makes a retired branch again, unless there is one of its name.
func (s *Set) ReviveBranch(ctx context.Context, branch, tip string) error {
	if present, err := s.Repo().Tip(ctx, branch); err != nil || present != "" {
		return err
	}
	return s.Repo().Run(ctx, "update-ref", "-m", "branch: Restored by Kango", "refs/heads/"+branch, tip, "")
}
