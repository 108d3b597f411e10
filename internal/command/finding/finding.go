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
}

// Span is a range of bytes in a file.
type Span struct {
	File       *File
	Start, End int
}

// Related is a place that explains a finding.
type Related struct {
	Span
	Message string
}

// Edit replaces a range of the finding's file.
type Edit struct {
	Start, End int
	Text       string
}

// Finding is one defect.
type Finding struct {
	Span
	Rule, Message, Package string
	// Function is the declaration around the finding, and Under the condition of the nearest if or case.
	Function, Under string
	Related         []Related
	Fix             []Edit
}

// Line gives the number of the line on which the span starts, and that line's text before and from there.
// Line directives do not count: the user edits the file itself.
func (s Span) Line() (number int, before, from []byte) {
	head, tail := s.File.Content[:s.Start], s.File.Content[s.Start:]
	from, _, _ = bytes.Cut(tail, []byte("\n"))
	return bytes.Count(head, []byte("\n")) + 1, head[bytes.LastIndexByte(head, '\n')+1:], bytes.TrimSuffix(from, []byte("\r"))
}

// Head is the part of the span that is on its first line.
func (s Span) Head() []byte {
	_, _, from := s.Line()
	return from[:min(len(from), s.End-s.Start)]
}

// Sort orders findings by place, rule and message.
func Sort(findings []Finding) {
	slices.SortFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.File.Path, b.File.Path), cmp.Compare(a.Start, b.Start),
			cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Message, b.Message))
	})
}
