// Package baseline records the findings that a project has accepted for now.
package baseline

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/natefinch/atomic"

	"github.com/finalizerlint/finalizerlint/internal/command/finding"
	"github.com/finalizerlint/finalizerlint/internal/command/output"
	"github.com/finalizerlint/finalizerlint/internal/suite"
)

// Version is that of the format which Write produces.
const Version = 1

// Entry is one finding, told by what stays the same when lines move and messages are reworded.
// Two findings that are alike in all of it have two entries.
type Entry struct {
	// File is relative to the baseline file.
	File     string `json:"file"`
	Function string `json:"function"`
	Rule     string `json:"rule"`
	// Code is the reported expression or statement, and Under the condition above it.
	Code  string `json:"code"`
	Under string `json:"under,omitempty"`
}

type content struct {
	Version  int     `json:"version"`
	Findings []Entry `json:"findings"`
}

// Baseline is a baseline file that has been read.
type Baseline struct {
	dir     string
	entries []Entry
}

// relative gives a file's path from dir, which is the same by whatever links the two were reached.
func relative(dir, file string) string {
	return output.Relative(output.Resolved(dir), filepath.Join(output.Resolved(filepath.Dir(file)), filepath.Base(file)))
}

func entryOf(rule string, at finding.Place, dir string) Entry {
	return Entry{File: relative(dir, at.File.Path), Function: at.Function, Rule: rule, Code: strings.Join(strings.Fields(string(at.Head())), " "), Under: at.Under}
}

// Write replaces the baseline at an absolute path with the findings. It overwrites nothing but a baseline.
func Write(name string, findings []finding.Finding) error {
	if info, err := os.Stat(name); err == nil && info.Size() > 0 {
		if _, err := Read(name); err != nil {
			return fmt.Errorf("%w; delete it to write a new baseline there", err)
		}
	}
	file := content{Version: Version, Findings: []Entry{}}
	for _, f := range findings {
		file.Findings = append(file.Findings, entryOf(f.Rule, f.Place, filepath.Dir(name)))
		for _, step := range f.Related { // any of these may lead once the first has gone
			if step.Message == suite.SameCause {
				file.Findings = append(file.Findings, entryOf(f.Rule, step.Place, filepath.Dir(name)))
			}
		}
	}
	slices.SortFunc(file.Findings, func(a, b Entry) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Function, b.Function), cmp.Compare(a.Rule, b.Rule),
			cmp.Compare(a.Code, b.Code), cmp.Compare(a.Under, b.Under))
	})
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(file); err != nil {
		return err
	}
	return replace(name, &text)
}

// replace writes the whole file or none of it.
func replace(name string, text io.Reader) error {
	_, err := os.Stat(name)
	isNew := errors.Is(err, fs.ErrNotExist)
	if isNew { // so that the umask gives it the mode of a file to commit, which the replacement keeps
		if err := os.WriteFile(name, nil, 0o666); err != nil { //nolint:gosec // As above.
			return err
		}
	}
	target := output.Resolved(name)
	if err = atomic.WriteFile(target, text); err != nil && isNew {
		return errors.Join(err, os.Remove(target))
	}
	return err
}

// Read reads the baseline at an absolute path.
func Read(name string) (*Baseline, error) {
	text, err := os.ReadFile(name) //nolint:gosec // The user's own file.
	if err != nil {
		return nil, fmt.Errorf("reading the baseline: %w", err)
	}
	var file content
	err = json.Unmarshal(bytes.TrimPrefix(text, []byte("\uFEFF")), &file)
	switch {
	case file.Version > Version:
		return nil, fmt.Errorf("%s has format version %d, which needs a newer finalizerlint", name, file.Version)
	case err != nil:
		return nil, fmt.Errorf("%s is not a baseline (JSON in UTF-8): %w", name, err)
	case file.Version < 1 || file.Findings == nil:
		return nil, fmt.Errorf(`%s is not a baseline: it needs "version" and "findings"`, name)
	}
	dir := filepath.Dir(name)
	for i, entry := range file.Findings {
		file.Findings[i].File = relative(dir, filepath.Join(dir, filepath.FromSlash(entry.File)))
	}
	return &Baseline{dir, file.Findings}, nil
}

// Filter gives the findings that have no entry, and the entries that have no
// finding although linted says that their rule ran on their file. It is given the file's path with the folder's links resolved.
func (b *Baseline) Filter(findings []finding.Finding, linted func(rule, file string) bool) (fresh []finding.Finding, stale []Entry) {
	left := map[Entry]int{}
	for _, entry := range b.entries {
		left[entry]++
	}
	take := func(rule string, at finding.Place) bool {
		entry := entryOf(rule, at, b.dir)
		left[entry]--
		return left[entry] >= 0
	}
	accepted := make([]bool, len(findings))
	for i, f := range findings {
		accepted[i] = take(f.Rule, f.Place)
	}
	// A finding that has moved, or has been folded into another, is still among the related places.
	for i, f := range findings {
		for _, step := range f.Related {
			accepted[i] = take(f.Rule, step.Place) || accepted[i]
		}
		if !accepted[i] {
			fresh = append(fresh, f)
		}
	}
	for _, entry := range b.entries {
		if left[entry] > 0 && linted(entry.Rule, filepath.Join(output.Resolved(b.dir), filepath.FromSlash(entry.File))) {
			left[entry]--
			stale = append(stale, entry)
		}
	}
	return fresh, stale
}
