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
	mu sync.RWMutex // guards the fields below; no other lock is taken while it is held
	// entries has task n at n. A number that is not in use has no id.
	entries []indexEntry
	// texts has each task's title, labels and description.
	texts textindex.Index
}

// indexEntry has its title folded.
type indexEntry struct{ id, title string }

func searchText(title, description string, labels []string) string {
	return textindex.Fold(title + "\n" + strings.Join(labels, "\n") + "\n" + description)
}

func (x *taskIndex) put(task db.Task) {
	entry, text := indexEntry{task.ID, textindex.Fold(task.Title)}, searchText(task.Title, task.Description, task.Labels)
	if task.DeletedAt != "" {
		entry, text = indexEntry{}, ""
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	for int64(len(x.entries)) <= task.DisplayID {
		x.entries = append(x.entries, indexEntry{})
	}
	x.entries[task.DisplayID] = entry
	x.texts.Put(int(task.DisplayID), text)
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

// candidates gives the tasks that may match a query, newest first. The lock is
// not held while the caller works on one.
func (x *taskIndex) candidates(query textindex.Query) iter.Seq[indexEntry] {
	below := func(limit int) (number int, entry indexEntry) {
		x.mu.RLock()
		defer x.mu.RUnlock()
		if number = x.texts.Below(min(limit, len(x.entries)), query); number >= 0 {
			entry = x.entries[number]
		}
		return number, entry
	}
	return func(yield func(indexEntry) bool) {
		for number, entry := below(math.MaxInt); number >= 0 && (entry.id == "" || yield(entry)); {
			number, entry = below(number)
		}
	}
}
