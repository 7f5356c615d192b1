package board

import (
	"iter"
	"math"
	"strings"
	"sync"

	db "github.com/kango/kango/server/store/project"
	"github.com/kango/kango/server/textindex"
)

// taskIndex finds tasks by number and by text without asking the database.
type taskIndex struct {
	mu sync.RWMutex // guards entries; no other lock is taken while it is held
	// entries has task n at n. A number that is not in use has no id.
	entries []indexEntry
}

type indexEntry struct {
	id string
	// title is folded, and text stands for the title, the labels and the description.
	title string
	text  textindex.Filter
}

func searchText(title, description string, labels []string) string {
	return textindex.Fold(title + "\n" + strings.Join(labels, "\n") + "\n" + description)
}

func (x *taskIndex) put(task db.Task) {
	var entry indexEntry
	if task.DeletedAt == "" {
		title := textindex.Fold(task.Title)
		entry = indexEntry{task.ID, title, textindex.NewFilter(searchText(task.Title, task.Description, task.Labels))}
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	for int64(len(x.entries)) <= task.DisplayID {
		x.entries = append(x.entries, indexEntry{})
	}
	x.entries[task.DisplayID] = entry
}

// id returns "" for a number that no task has.
func (x *taskIndex) id(number int64) string {
	x.mu.RLock()
	defer x.mu.RUnlock()
	if number < 0 || number >= int64(len(x.entries)) {
		return ""
	}
	return x.entries[number].id
}

// matching gives the ids of the tasks that a test accepts, newest first. The lock is
// not held while the caller works on one.
func (x *taskIndex) matching(accepts func(*indexEntry) bool) iter.Seq[string] {
	below := func(number int) (int, string) {
		x.mu.RLock()
		defer x.mu.RUnlock()
		for number = min(number, len(x.entries)) - 1; number > 0; number-- {
			if entry := &x.entries[number]; entry.id != "" && accepts(entry) {
				return number, entry.id
			}
		}
		return 0, ""
	}
	return func(yield func(string) bool) {
		for number, id := below(math.MaxInt); id != "" && yield(id); {
			number, id = below(number)
		}
	}
}
