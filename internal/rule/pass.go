package rule

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/finalizerlint/finalizerlint/internal/bdd"
	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/lower"
	"github.com/finalizerlint/finalizerlint/internal/walk"
)

// Package is one package as all rules see it, and what they have found in it.
type Package struct {
	*analysis.Pass
	// Files are those that rules may report in.
	Files   []*ast.File
	Program ir.Program
	Lowered lower.Output
	Types   *library.Classifier
	// Graphs are those of the package's roots, and Wiring the controllers that it sets up.
	Graphs []*graph.Graph
	Wiring []*graph.Controller
	// Validations are the walks of its webhooks on the update that removes a finalizer.
	Validations []*graph.Graph
	// Referenced holds the IDs of the functions that the package uses as values.
	Referenced map[string]bool
	// Reported holds the keys of the defects that this package and its imports have.
	Reported map[string]bool
	// Finalized holds the kinds whose finalizers they edit, or declare beside the kind.
	Finalized map[string]bool

	// WantsStrict is false if nobody will look at the strict defects, so that a rule need not work them out.
	WantsStrict bool

	Defects  []*Defect
	Unjudged []Unjudged
	// Notes says, for -debug, what the rules made of each graph. It is nil if nobody asks.
	Notes map[*graph.Graph][]string

	byKey    map[string]*Defect
	claims   map[claim][]*Defect
	unjudged map[Unjudged]bool
	// givenUp are the functions that have no walk.
	givenUp []*ir.Func
	// unseenUses holds the IDs of the functions that generated and test-support files name.
	unseenUses map[string]bool
	proofs     *proofs
}

// claim is code that a defect is about.
type claim struct {
	graph *graph.Graph
	at    graph.Place
}

// Pass is one rule's view of one package.
type Pass struct {
	*Package
	rule *Rule
}

// Check runs a rule.
func (p *Package) Check(r *Rule) {
	if p.byKey == nil {
		p.byKey, p.claims = map[string]*Defect{}, map[claim][]*Defect{}
	}
	r.Check(&Pass{p, r})
	// One walk's proof of a defect settles the site, whatever doubt another had.
	type site struct {
		rule string
		node ast.Node
	}
	proven := map[site]bool{}
	for _, defect := range p.Defects {
		if defect.Severity != Strict {
			proven[site{defect.Rule, defect.Node}] = true
		}
	}
	p.Unjudged = slices.DeleteFunc(p.Unjudged, func(u Unjudged) bool { return !u.Limit && proven[site{u.Rule, u.Node}] })
}

// EachWalk calls ask for the graph of each root.
func (p *Pass) EachWalk(ask func(*Walk)) { p.each(p.Graphs, ask) }

// EachValidation calls ask for the graph of each webhook.
func (p *Pass) EachValidation(ask func(*Walk)) { p.each(p.Validations, ask) }

func (p *Pass) each(graphs []*graph.Graph, ask func(*Walk)) {
	for _, g := range graphs {
		if err := walk.WithinLimits(func() { ask(&Walk{p, g}) }); err != nil {
			g.Reset()
			p.GiveUp(p.rule.Name, g.Root, err)
		}
	}
}

// GiveUp records that a whole function is past a limit.
func (p *Package) GiveUp(rule string, fn *ir.Func, why error) {
	if rule == "" {
		p.givenUp = append(p.givenUp, fn)
	}
	p.List(Unjudged{Rule: rule, Node: p.Declaration(fn), Reason: fmt.Sprintf("%s was not analysed: %v", fn.Name(), why), Limit: true, Fatal: !errors.Is(why, bdd.ErrTooLarge)})
}

// List records a site that could not be judged, unless it has been for that reason.
func (p *Package) List(site Unjudged) {
	if p.unjudged == nil {
		p.unjudged = map[Unjudged]bool{}
	}
	if !p.unjudged[site] {
		p.unjudged[site], p.Unjudged = true, append(p.Unjudged, site)
	}
}

// FileAt gives the one of Files that holds the position, or nil.
func (p *Package) FileAt(pos token.Pos) *ast.File {
	for _, file := range p.Files {
		if file.FileStart <= pos && pos < file.FileEnd {
			return file
		}
	}
	return nil
}

// Declaration gives the name of a function of this package, or for a literal its signature.
func (p *Package) Declaration(fn *ir.Func) ast.Node { return head(p.Lowered.Syntax[fn.Syntax]) }

func head(node ast.Node) ast.Node {
	switch node := node.(type) {
	case *ast.FuncDecl:
		return node.Name
	case *ast.FuncLit:
		return node.Type
	}
	return node
}

func (p *Package) isLocal(at graph.Place) bool {
	return at.Valid() && at.Syntax != 0 && at.Func.Package == p.Pkg.Path() && !at.Func.Is(ir.Support)
}

// Local gives the place if a finding can stand there, and otherwise the call that leads from such code to it.
func (p *Package) Local(at graph.Place) graph.Place {
	for at.Valid() && !p.isLocal(at) {
		at = at.Caller
	}
	return at
}

// Syntax gives the node at a place, or nil if no finding can stand there.
func (p *Package) Syntax(at graph.Place) ast.Node {
	if !p.isLocal(at) {
		return nil
	}
	return head(p.Lowered.Syntax[at.Syntax])
}

// Describe names a place for people: by its line if it is in this package, and else by its function.
func (p *Package) Describe(at graph.Place) string {
	if node := p.Syntax(at); node != nil {
		position := p.Fset.PositionFor(node.Pos(), false)
		return fmt.Sprintf("%s:%d", filepath.Base(position.Filename), position.Line)
	}
	return ir.ShortName(at.Func.ID)
}

// ControllersOf gives the controllers of the package that call the function.
func (p *Package) ControllersOf(fn *ir.Func) []*graph.Controller {
	return slices.DeleteFunc(slices.Clone(p.Wiring), func(c *graph.Controller) bool { return !slices.Contains(c.Reconcilers, fn.ID) })
}

// ReportNode records a defect that the rule found in the syntax alone. As no entry is known to reach it, it is a warning.
func (p *Pass) ReportNode(node ast.Node, message string) {
	p.Defects = append(p.Defects, &Defect{Rule: p.rule.Name, Node: node, Message: message, Severity: max(Warning, Strict.If(p.isTestSupport()))})
}

// isTestSupport reports whether the package's path within its module is, by convention, one for tests.
func (p *Package) isTestSupport() bool {
	return slices.ContainsFunc(strings.Split(strings.TrimPrefix(p.Pkg.Path(), p.Module.Path), "/"), func(folder string) bool {
		return slices.Contains([]string{"test", "tests", "testing", "testutil", "testutils", "e2e"}, folder)
	})
}

// ObjectIn names the first API object of the kind in the syntax as the user wrote it, or else the kind.
func (p *Package) ObjectIn(node ast.Node, kind string) string {
	for n := range ast.Preorder(node) {
		switch n.(type) {
		case *ast.FuncLit:
			return TheKind(kind)
		case *ast.Ident, *ast.SelectorExpr, *ast.IndexExpr:
			tv := p.TypesInfo.Types[n.(ast.Expr)]
			t := p.Types.Of(tv.Type)
			if tv.IsValue() && t.Class == library.Object && !library.IsObjectMeta(tv.Type) && (t.Named == kind || t.Named == "" || kind == "") {
				return types.ExprString(n.(ast.Expr))
			}
		}
	}
	return TheKind(kind)
}

// TheKind is "the Pod", or "the object" if the kind is not known.
func TheKind(kind string) string {
	if kind == "" {
		return "the object"
	}
	return "the " + library.KindName(kind)
}

// TheFinalizer is `finalizer "name"` if the name is constant, and else "the finalizer".
func TheFinalizer(name *graph.Operand) string {
	if name.IsConst() {
		return "finalizer " + strconv.Quote(name.Text)
	}
	return "the finalizer"
}

// All reports whether holds is true of each element.
func All[T any](list []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(list, func(v T) bool { return !holds(v) })
}
