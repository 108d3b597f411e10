package driver

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"sort"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/finalizerlint/finalizerlint/internal/command/finding"
	"github.com/finalizerlint/finalizerlint/internal/rule"
	"github.com/finalizerlint/finalizerlint/internal/suite"
)

func (u *unit) span(pos, end token.Pos) finding.Span {
	file := u.pkg.Fset.File(pos)
	if u.files[file.Name()] == nil {
		u.files[file.Name()] = &finding.File{Path: file.Name(), Content: u.pkg.Sources[file.Name()]}
	}
	return finding.Span{File: u.files[file.Name()], Start: file.Offset(pos), End: file.Offset(max(pos, end))}
}

func (u *unit) spans(nodes []ast.Node) []finding.Span {
	spans := make([]finding.Span, len(nodes))
	for i, node := range nodes {
		spans[i] = u.span(node.Pos(), node.End())
	}
	return spans
}

func (u *unit) place(pos, end token.Pos) finding.Place {
	return finding.Place{Span: u.span(pos, end), Function: u.functionAt(pos), Under: u.conditionAt(pos, max(pos, end))}
}

// addDetails gives the findings what a diagnostic cannot carry: their causes, and their reasons for having no fix.
func (u *unit) addDetails(report *suite.Report) {
	type key struct {
		finding.Span
		rule string
	}
	defects := map[key]*rule.Defect{}
	for name, shown := range report.Findings {
		for _, defect := range shown {
			defects[key{u.span(defect.Node.Pos(), defect.Node.End()), name}] = defect
		}
	}
	for i := range u.findings {
		f := &u.findings[i]
		if defect := defects[key{f.Span, f.Rule}]; defect != nil {
			f.Cause, f.NoFix = defect.Cause, report.NoFix[defect]
		}
	}
	for key, node := range report.Edits {
		if slices.ContainsFunc(report.Files, func(file *ast.File) bool { return file.FileStart <= node.Pos() && node.Pos() < file.FileEnd }) {
			u.result.edits[key] = u.place(node.Pos(), node.End())
		}
	}
}

func (u *unit) convert(name string, d analysis.Diagnostic) finding.Finding {
	f := finding.Finding{Place: u.place(d.Pos, d.End), Rule: name, Severity: d.Category, Message: d.Message, Package: u.pkg.Types.Path()}
	for _, related := range d.Related {
		f.Related = append(f.Related, finding.Related{Place: u.place(related.Pos, related.End), Message: related.Message})
	}
	for _, fix := range d.SuggestedFixes {
		for _, edit := range fix.TextEdits {
			span := u.span(edit.Pos, edit.End)
			f.Fix = append(f.Fix, finding.Edit{Start: span.Start, End: span.End, Text: string(edit.NewText)})
		}
	}
	return f
}

// addCoverage adds what the package's report says was judged.
func (u *unit) addCoverage(coverage *finding.Coverage, report *suite.Report) {
	for _, site := range report.Sites {
		coverage.Sites[u.pkg.Fset.File(site.Pos()).Name()]++
	}
	for _, site := range report.Unjudged {
		coverage.Unjudged = append(coverage.Unjudged, finding.Unjudged{
			Span: u.span(site.Node.Pos(), site.Node.End()), Rule: site.Rule, Function: u.functionAt(site.Node.Pos()), Reason: site.Reason, Limit: site.Limit,
		})
	}
	for _, c := range report.Controllers {
		controller := finding.Controller{
			Span: u.span(c.Node.Pos(), c.Node.End()), Function: u.functionAt(c.Node.Pos()), Kind: c.Kind, Framework: c.Framework,
			DeletionTests: u.spans(c.DeletionTests), Wiring: u.spans(c.Wiring), Watches: c.Watches, MoreWatches: c.MoreWatches, Periodic: c.Periodic,
		}
		for _, f := range c.Finalizers {
			controller.Finalizers = append(controller.Finalizers, finding.Finalizer{
				Name: f.Name, Kind: f.Kind, Added: u.spans(f.Added), Removed: u.spans(f.Removed), Implicit: f.Implicit,
			})
		}
		coverage.Controllers = append(coverage.Controllers, controller)
	}
}

// declarationAt gives the top-level declaration round a position, or nil.
func (u *unit) declarationAt(pos token.Pos) ast.Decl {
	decls := u.pkg.Files[slices.IndexFunc(u.pkg.Files, func(file *ast.File) bool { return file.FileStart <= pos && pos <= file.FileEnd })].Decls
	if i := sort.Search(len(decls), func(i int) bool { return decls[i].End() > pos }); i < len(decls) && decls[i].Pos() <= pos {
		return decls[i]
	}
	return nil
}

// functionAt names the function round a position, as "Name" or "Type.Name". It gives "" outside any.
func (u *unit) functionAt(pos token.Pos) string {
	fn, ok := u.declarationAt(pos).(*ast.FuncDecl)
	switch {
	case !ok:
		return ""
	case fn.Recv.NumFields() == 1:
		receiver, _, _ := strings.Cut(types.ExprString(fn.Recv.List[0].Type), "[")
		return strings.TrimPrefix(receiver, "*") + "." + fn.Name.Name
	}
	return fn.Name.Name
}

// conditionAt gives the condition of the nearest if or case under which a range stands, or "".
func (u *unit) conditionAt(pos, end token.Pos) string {
	var (
		condition ast.Expr
		visit     func(ast.Node) bool
	)
	visit = func(node ast.Node) bool {
		if node == nil || pos < node.Pos() || node.End() < end {
			return false
		}
		switch node := node.(type) {
		case *ast.IfStmt:
			if pos > node.Body.Pos() {
				condition = node.Cond
			}
		case *ast.CaseClause:
			if len(node.List) > 0 {
				condition = node.List[0]
			}
		case *ast.BlockStmt: // it may be long, and have a finding in each statement
			if i := sort.Search(len(node.List), func(i int) bool { return node.List[i].End() >= end }); i < len(node.List) {
				ast.Inspect(node.List[i], visit)
			}
			return false
		}
		return true
	}
	if decl := u.declarationAt(pos); decl != nil {
		ast.Inspect(decl, visit)
	}
	if condition == nil {
		return ""
	}
	return types.ExprString(condition)
}
