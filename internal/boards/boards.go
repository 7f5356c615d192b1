// Package boards holds the state that the change stream describes.
// The server and each client keep one copy.
package boards

import (
	"cmp"
	"maps"
	"slices"

	pb "github.com/kango/kango/proto/kango/v1"
)

// State is every project and card. Its zero value is empty. It is not safe for concurrent use,
// but the messages that it returns never change, so they may be kept.
type State struct {
	projects map[string]*pb.Project
	tasks    map[string]*pb.Task
	// columns holds each column's cards in order, by column id.
	columns  map[string][]*pb.Task
	capacity *pb.Capacity
	groups   *pb.Groups
}

// Apply makes one change.
func (s *State) Apply(change *pb.Change) {
	if s.projects == nil {
		s.projects, s.tasks, s.columns = map[string]*pb.Project{}, map[string]*pb.Task{}, map[string][]*pb.Task{}
	}
	switch kind := change.GetKind().(type) {
	case *pb.Change_Project:
		s.projects[kind.Project.GetId()] = kind.Project
	case *pb.Change_Task:
		s.put(kind.Task)
	case *pb.Change_RemovedTaskId:
		s.remove(kind.RemovedTaskId)
	case *pb.Change_Capacity:
		s.capacity = kind.Capacity
	case *pb.Change_Groups:
		s.groups = kind.Groups
	case *pb.Change_RemovedProjectId:
		for _, column := range s.projects[kind.RemovedProjectId].GetColumns() {
			delete(s.columns, column.GetId())
		}
		maps.DeleteFunc(s.tasks, func(_ string, task *pb.Task) bool { return task.GetProjectId() == kind.RemovedProjectId })
		delete(s.projects, kind.RemovedProjectId)
	}
}

func boardOrder(a, b *pb.Task) int {
	return cmp.Or(cmp.Compare(a.GetRank(), b.GetRank()), cmp.Compare(a.GetNumber(), b.GetNumber()))
}

func (s *State) put(task *pb.Task) {
	// Most changes leave a card where it is, and then no other card has to move.
	if old := s.tasks[task.GetId()]; old.GetColumnId() == task.GetColumnId() && old != nil && boardOrder(old, task) == 0 {
		column := s.columns[task.GetColumnId()]
		at, _ := slices.BinarySearchFunc(column, task, boardOrder)
		column[at], s.tasks[task.GetId()] = task, task
		return
	}
	s.remove(task.GetId())
	column := s.columns[task.GetColumnId()]
	at, _ := slices.BinarySearchFunc(column, task, boardOrder)
	s.columns[task.GetColumnId()] = slices.Insert(column, at, task)
	s.tasks[task.GetId()] = task
}

func (s *State) remove(id string) {
	task, ok := s.tasks[id]
	if !ok {
		return
	}
	column := s.columns[task.GetColumnId()]
	at, _ := slices.BinarySearchFunc(column, task, boardOrder)
	s.columns[task.GetColumnId()] = slices.Delete(column, at, at+1)
	delete(s.tasks, id)
}

// Snapshot returns the changes that make an empty state equal to this one.
func (s *State) Snapshot() []*pb.Change {
	changes := make([]*pb.Change, 0, len(s.projects)+len(s.tasks)+1)
	for _, project := range s.Projects() {
		changes = append(changes, &pb.Change{Kind: &pb.Change_Project{Project: project}})
	}
	for _, columnID := range slices.Sorted(maps.Keys(s.columns)) {
		for _, task := range s.columns[columnID] {
			changes = append(changes, &pb.Change{Kind: &pb.Change_Task{Task: task}})
		}
	}
	if s.groups != nil {
		changes = append(changes, &pb.Change{Kind: &pb.Change_Groups{Groups: s.groups}})
	}
	if s.capacity != nil {
		changes = append(changes, &pb.Change{Kind: &pb.Change_Capacity{Capacity: s.capacity}})
	}
	return changes
}

// Projects returns the projects in sidebar order.
func (s *State) Projects() []*pb.Project {
	return slices.SortedFunc(maps.Values(s.projects), func(a, b *pb.Project) int {
		return cmp.Compare(a.GetPosition(), b.GetPosition())
	})
}

// Project returns nil for an unknown id.
func (s *State) Project(id string) *pb.Project { return s.projects[id] }

// Task returns nil for an unknown id.
func (s *State) Task(id string) *pb.Task { return s.tasks[id] }

// Cards returns a column's tasks from top to bottom. The slice is good until the next Apply.
func (s *State) Cards(columnID string) []*pb.Task { return s.columns[columnID] }

// Capacity says how many agents run, and how many may.
func (s *State) Capacity() *pb.Capacity { return s.capacity }

// Groups returns the groups of projects in sidebar order.
func (s *State) Groups() []*pb.Group { return s.groups.GetGroups() }
