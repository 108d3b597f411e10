// Package fix applies the findings' fixes to their files.
package fix

import (
	"bytes"
	"cmp"
	"go/format"
	"slices"

	"github.com/aymanbagabas/go-udiff"

	"github.com/finalizerlint/finalizerlint/internal/command/finding"
)

// Change is the fixes of one file.
type Change struct {
	file  *finding.File
	edits edits
	// tidying is what gofmt does after the edits, and content the outcome of both.
	tidying edits
	content []byte
	// Mends holds the indices of the findings that it fixes.
	Mends []int
}

// edits are sorted, and do not overlap.
type edits []finding.Edit

// Plan merges the fixes of sorted findings. A fix that overlaps an earlier one is left for the next run.
func Plan(findings []finding.Finding) []*Change {
	var changes []*Change
	for i, f := range findings {
		if len(f.Fix) == 0 {
			continue
		}
		if len(changes) == 0 || changes[len(changes)-1].file != f.File {
			changes = append(changes, &Change{file: f.File})
		}
		if c := changes[len(changes)-1]; !slices.ContainsFunc(f.Fix, c.conflicts) {
			c.edits, c.Mends = append(c.edits, f.Fix...), append(c.Mends, i)
		}
	}
	for _, c := range changes {
		slices.SortFunc(c.edits, func(a, b finding.Edit) int {
			return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End), cmp.Compare(a.Text, b.Text))
		})
		c.edits = slices.Compact(c.edits)
		c.content = c.edits.apply(c.file.Content)
		// The comments at the ends of lines may need aligning anew. A file that gofmt would change anyway keeps its layout.
		if tidy := gofmt(c.content); !bytes.Equal(tidy, c.content) && bytes.Equal(gofmt(c.file.Content), c.file.Content) {
			for _, edit := range udiff.Bytes(c.content, tidy) {
				c.tidying = append(c.tidying, finding.Edit{Start: edit.Start, End: edit.End, Text: edit.New})
			}
			c.content = tidy
		}
	}
	return changes
}

// gofmt formats source and keeps its byte order mark and line ends.
func gofmt(src []byte) []byte {
	text := bytes.TrimPrefix(src, []byte("\uFEFF"))
	tidy, err := format.Source(text)
	if err != nil {
		return src
	}
	if bytes.Contains(src, []byte("\r\n")) {
		tidy = bytes.ReplaceAll(tidy, []byte("\n"), []byte("\r\n"))
	}
	return slices.Concat(src[:len(src)-len(text)], tidy)
}

func (c *Change) conflicts(edit finding.Edit) bool {
	return slices.ContainsFunc(c.edits, func(other finding.Edit) bool {
		return other != edit && other.Start < edit.End && edit.Start < other.End
	})
}

// Path is the absolute path of the file.
func (c *Change) Path() string { return c.file.Path }

func (es edits) apply(src []byte) []byte {
	var out bytes.Buffer
	done := 0
	for _, edit := range es {
		out.Write(src[done:edit.Start])
		out.WriteString(edit.Text)
		done = edit.End
	}
	out.Write(src[done:])
	return out.Bytes()
}

// Diff gives the change as a unified diff of the file called name.
func (c *Change) Diff(name string) string {
	return udiff.Unified("a/"+name, "b/"+name, string(c.file.Content), string(c.content))
}

// Remaining gives the findings that the written changes did not mend, at their new positions.
func Remaining(findings []finding.Finding, written []*Change) []finding.Finding {
	mended := map[int]bool{}
	moves := map[*finding.File]func(*finding.Span){}
	for _, c := range written {
		for _, i := range c.Mends {
			mended[i] = true
		}
		file := &finding.File{Path: c.file.Path, Content: c.content}
		moves[c.file] = func(s *finding.Span) { *s = finding.Span{File: file, Start: c.moved(s.Start), End: c.moved(s.End)} }
	}
	move := func(s *finding.Span) {
		if apply := moves[s.File]; apply != nil {
			apply(s)
		}
	}
	var remaining []finding.Finding
	for i, f := range findings {
		if mended[i] {
			continue
		}
		f.Related = slices.Clone(f.Related)
		move(&f.Span)
		for j := range f.Related {
			move(&f.Related[j].Span)
		}
		remaining = append(remaining, f)
	}
	return remaining
}

func (c *Change) moved(offset int) int {
	return c.tidying.move(c.edits.move(offset, c.file.Content), nil)
}

// move gives the offset after the edits. If src is given, text that a replacement keeps is followed into it.
func (es edits) move(offset int, src []byte) int {
	shift := 0
	for _, edit := range es {
		if edit.End > offset {
			if edit.Start <= offset && src != nil {
				return edit.Start + shift + max(0, bytes.Index([]byte(edit.Text), src[offset:edit.End]))
			}
			break
		}
		shift += len(edit.Text) - (edit.End - edit.Start)
	}
	return offset + shift
}
