// Package finding holds what a run of the command found, apart from syntax and types.
package finding

import (
	"bytes"
	"cmp"
	"slices"
)

// File is a source file as it was read.
type File struct {
	// Path is absolute.
	Path    string
	Content []byte

	// starts holds the offset of each line, once that is asked for.
	starts []int
}

// Span is a range of bytes in a file.
type Span struct {
	File       *File
	Start, End int
}

// Place is a span, with what identifies it when lines move.
type Place struct {
	Span
	// Function is the declaration around it, and Under the condition of the nearest if or case.
	Function, Under string
}

// Related is a place that explains a finding.
type Related struct {
	Place
	Message string
}

// Edit replaces a range of the finding's file.
type Edit struct {
	Start, End int
	Text       string
}

// Finding is one defect.
type Finding struct {
	Place
	Rule, Message, Package string
	// Severity is "error" or "warning".
	Severity string
	// Cause, if not "", is the same for the rule's findings that one change mends.
	Cause   string
	Related []Related
	Fix     []Edit
	// NoFix says why there is no Fix, if the rule has fixes.
	NoFix string
}

// Line gives the number of the line on which the span starts, and that line's text before and from there.
// Line directives do not count: the user edits the file itself.
func (s Span) Line() (number int, before, from []byte) {
	file := s.File
	if file.starts == nil {
		file.starts = []int{0}
		for line := range bytes.Lines(file.Content) {
			if line[len(line)-1] == '\n' {
				file.starts = append(file.starts, file.starts[len(file.starts)-1]+len(line))
			}
		}
	}
	number, _ = slices.BinarySearch(file.starts, s.Start+1)
	from, _, _ = bytes.Cut(file.Content[s.Start:], []byte("\n"))
	return number, file.Content[file.starts[number-1]:s.Start], bytes.TrimSuffix(from, []byte("\r"))
}

// Head is the part of the span that is on its first line.
func (s Span) Head() []byte {
	_, _, from := s.Line()
	return from[:min(len(from), s.End-s.Start)]
}

func (s Span) compare(other Span) int {
	return cmp.Or(cmp.Compare(s.File.Path, other.File.Path), cmp.Compare(s.Start, other.Start))
}

// Sort orders findings by place, rule and message.
func Sort(findings []Finding) {
	slices.SortFunc(findings, func(a, b Finding) int {
		return cmp.Or(a.compare(b.Span), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Message, b.Message))
	})
}
