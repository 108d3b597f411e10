package driver

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/astutil"

	"github.com/finalizerlint/finalizerlint/internal/command/finding"
)

func (u *unit) span(pos, end token.Pos) finding.Span {
	file := u.pkg.Fset.File(pos)
	if u.files[file.Name()] == nil {
		u.files[file.Name()] = &finding.File{Path: file.Name(), Content: u.pkg.Sources[file.Name()]}
	}
	return finding.Span{File: u.files[file.Name()], Start: file.Offset(pos), End: file.Offset(max(pos, end))}
}

func (u *unit) convert(rule string, d analysis.Diagnostic) finding.Finding {
	f := finding.Finding{Span: u.span(d.Pos, d.End), Rule: rule, Message: d.Message, Package: u.pkg.Types.Path()}
	f.Function, f.Under = u.surroundings(d)
	for _, related := range d.Related {
		f.Related = append(f.Related, finding.Related{Span: u.span(related.Pos, related.End), Message: related.Message})
	}
	for _, fix := range d.SuggestedFixes {
		for _, edit := range fix.TextEdits {
			span := u.span(edit.Pos, edit.End)
			f.Fix = append(f.Fix, finding.Edit{Start: span.Start, End: span.End, Text: string(edit.NewText)})
		}
	}
	return f
}

// surroundings names the function around a diagnostic, and the condition under which it stands.
func (u *unit) surroundings(d analysis.Diagnostic) (function, under string) {
	i := slices.IndexFunc(u.pkg.Files, func(file *ast.File) bool { return file.FileStart <= d.Pos && d.Pos <= file.FileEnd })
	path, _ := astutil.PathEnclosingInterval(u.pkg.Files[i], d.Pos, max(d.Pos, d.End))
	for _, node := range path {
		switch node := node.(type) {
		case *ast.IfStmt:
			if under == "" && d.Pos > node.Body.Pos() {
				under = types.ExprString(node.Cond)
			}
		case *ast.CaseClause:
			if under == "" && len(node.List) > 0 {
				under = types.ExprString(node.List[0])
			}
		case *ast.FuncDecl:
			function = node.Name.Name
			if node.Recv.NumFields() == 1 {
				receiver, _, _ := strings.Cut(types.ExprString(node.Recv.List[0].Type), "[")
				function = strings.TrimPrefix(receiver, "*") + "." + function
			}
		}
	}
	return function, under
}
