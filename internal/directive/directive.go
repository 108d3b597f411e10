// Package directive reads the comments that silence findings.
package directive

import (
	"errors"
	"go/ast"
	"go/token"
	"slices"
	"strings"
)

// Tool is the linter's name in directives.
const Tool = "finalizerlint"

// Form is how an ignore directive is written.
const Form = "//" + Tool + ":ignore RULE[,RULE] reason"

// Directive is an ignore directive or a nolint comment that names the linter.
type Directive struct {
	Comment *ast.Comment
	// Rules is empty for a nolint comment, which covers all.
	Rules  []string
	Nolint bool
	// Err says what is wrong with a directive. Such a one hides nothing.
	Err error

	from, to token.Pos
}

// Covers reports whether the directive hides a finding of the rule at pos.
func (d *Directive) Covers(rule string, pos token.Pos) bool {
	return d.Err == nil && d.from <= pos && pos < d.to && (d.Nolint || slices.Contains(d.Rules, rule))
}

// Parse reads one comment, and returns false if it is not addressed to the linter.
func Parse(comment string) (Directive, bool) {
	text, ok := strings.CutPrefix(comment, "//")
	trimmed := strings.TrimSpace(text)
	if linters, isNolint := strings.CutPrefix(trimmed, "nolint:"); ok && isNolint {
		linters, _, _ = strings.Cut(linters, "//")
		names := strings.FieldsFunc(linters, func(r rune) bool { return r == ',' || r == ' ' })
		return Directive{Nolint: true}, slices.Contains(names, Tool)
	}
	rest, addressed := strings.CutPrefix(trimmed, Tool+":")
	words := strings.Fields(rest)
	spaced := !strings.HasPrefix(text, Tool)
	switch {
	case !ok || !addressed || spaced && !strings.HasPrefix(rest, "ignore"): // prose
		return Directive{}, false
	case len(words) == 0 || words[0] != "ignore":
		return Directive{Err: errors.New("unknown directive")}, true
	case spaced:
		return Directive{Err: errors.New("a directive has no space after //")}, true
	case len(words) == 1:
		return Directive{Err: errors.New("the directive names no rule")}, true
	}
	d := Directive{Rules: strings.Split(words[1], ",")}
	if slices.Contains(d.Rules, "") {
		d.Err = errors.New("the directive's rules must be joined by commas, with no spaces")
	} else if len(words) == 2 {
		d.Err = errors.New("the directive gives no reason")
	}
	return d, true
}

// In gives the directives of a file.
func In(fset *token.FileSet, file *ast.File) []*Directive {
	var directives []*Directive
	for _, group := range file.Comments {
		for _, comment := range group.List {
			if !strings.Contains(comment.Text, Tool) {
				continue
			}
			if d, ok := Parse(comment.Text); ok {
				d.Comment = comment
				d.from, d.to = reach(fset.File(comment.Pos()), file, group, d.Nolint)
				directives = append(directives, &d)
			}
		}
	}
	return directives
}

// reach gives what the comments in a group cover: the function that they
// document, the line that they end, or else the line below them. As in
// golangci-lint, a nolint comment covers the whole of a statement on that line.
func reach(lines *token.File, file *ast.File, group *ast.CommentGroup, wholeStatement bool) (from, to token.Pos) {
	lineOf := func(pos token.Pos) int { return lines.PositionFor(pos, false).Line }
	start := func(line int) token.Pos {
		if line > lines.LineCount() {
			return file.FileEnd
		}
		return lines.LineStart(line)
	}
	own, below := lineOf(group.Pos()), lineOf(group.End())+1
	from, to = start(below), start(below+1)
	trailing := false
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case nil, *ast.CommentGroup:
			return false
		case *ast.FuncDecl:
			if node.Doc == group {
				to = node.End()
			}
		}
		for _, edge := range []token.Pos{node.Pos(), node.End()} {
			trailing = trailing || start(own) <= edge && edge <= group.Pos()
		}
		if wholeStatement && from <= node.Pos() && node.Pos() < start(below+1) {
			to = max(to, node.End())
		}
		return true
	})
	if trailing {
		return start(own), start(own + 1)
	}
	return from, to
}
