package settings

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"sync"
	"time"

	"github.com/kango/kango/internal/home"
	"github.com/kango/kango/server/filewatch"
)

// Store gives the settings as their files have them now, so an edit applies to whatever happens next.
type Store struct {
	home home.Dir

	editing sync.Mutex // held through Set; taken before mu

	mu sync.Mutex // guards the fields below
	// text is what the global file held when it was last parsed, and broken what was wrong with it.
	text     []byte
	broken   error
	lastGood Settings
	// everGood is false while lastGood is only the defaults, because the file was broken from the start.
	everGood bool
	onChange []func()
}

// NewStore returns the store of a data folder.
func NewStore(dir home.Dir) *Store { return &Store{home: dir, lastGood: defaults()} }

func (s *Store) path(projectID string) string {
	if projectID == "" {
		return s.home.Config()
	}
	return s.home.Join("projects", projectID+".json")
}

func readFile(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

// Global returns the global settings. If the file is broken, it returns the last good ones and the cause.
func (s *Store) Global() (Settings, error) {
	path := s.path("")
	s.mu.Lock()
	defer s.mu.Unlock()
	text, err := readFile(path)
	if err != nil {
		return s.lastGood, err
	}
	if !bytes.Equal(text, s.text) && (len(text) > 0 || !beingWritten(path)) {
		var settings Settings
		if settings, s.broken = parse(path, text); s.broken == nil {
			s.lastGood = settings
		}
		s.text = text
	}
	s.everGood = s.everGood || s.broken == nil
	return s.lastGood, s.broken
}

// beingWritten says whether an empty file is probably about to be filled.
func beingWritten(path string) bool {
	info, err := os.Stat(path)
	return err == nil && time.Since(info.ModTime()).Abs() < filewatch.SettleTime/2
}

// Current is Global for work that must go on while the file is broken.
func (s *Store) Current() Settings {
	settings, _ := s.Global()
	return settings
}

// Known is Current for a setting that guards something, where a default cannot stand in for the owner's choice.
func (s *Store) Known() (Settings, error) {
	settings, err := s.Global()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.everGood {
		err = nil
	}
	return settings, err
}

// For returns the settings in force for a project, or the global ones for "".
func (s *Store) For(projectID string) (Settings, error) {
	settings, err := s.Global()
	if err != nil || projectID == "" {
		return settings, err
	}
	text, err := readFile(s.path(projectID))
	if err != nil {
		return settings, err
	}
	err = settings.overlay(s.path(projectID), text)
	return settings, err
}

// OnChange has Changed call a function.
func (s *Store) OnChange(changed func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.onChange = append(s.onChange, changed)
}

// Changed tells the parts that do not read the settings at each use to read them again.
func (s *Store) Changed() {
	s.mu.Lock()
	listeners := s.onChange
	s.mu.Unlock()
	for _, changed := range listeners {
		changed()
	}
}
