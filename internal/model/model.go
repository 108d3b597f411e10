// Package model finds the defects in a package. It summarises the package's
// functions, walks each that nothing here calls, and puts one question per rule
// to the graph of the walk. Where two rules see one defect, it decides which
// has it; the rules only word what they are given.
package model

import (
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"reflect"
	"slices"
	"strconv"

	"golang.org/x/tools/go/analysis"

	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/lower"
	"github.com/finalizerlint/finalizerlint/internal/walk"
)

// Package is the result of the analyzer: the defects that stand in one package.
type Package struct {
	// Files are those that rules may report in. It is empty for third-party code.
	Files []*ast.File
	// Skipped are the functions that were too large to analyse.
	Skipped []Skipped

	UnlockedPatches     []UnlockedPatch
	UnconditionalWrites []UnconditionalWrite
	Wipes               []Wipe
	UnsavedEdits        []UnsavedEdit
	WrongGuards         []WrongGuard
	Mismatches          []Mismatch
	MissingNodes        []MissingRead
	MissingRequests     []MissingRead
	MissingOnCleanup    []MissingRead
	EarlyExits          []EarlyExit
	Gates               []Gate
	Fallthroughs        []Fallthrough
	IgnoredDelays       []IgnoredDelay

	// Waits are the early returns that ask for no retry, other than when the request's object has gone or is being deleted.
	Waits []ast.Node
	// JudgedBodies holds the text of each raw patch that a walk saw being sent.
	JudgedBodies map[string]bool
}

// Skipped is a function that was not analysed.
type Skipped struct {
	Node   ast.Node
	Reason string
}

// New returns the model's analyzer. Besides the main module, firstParty names
// the modules whose code is followed; it is called when the analyzer runs.
func New(firstParty func() []string) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name:       "finalizerlintmodel",
		Doc:        "summarise functions and find the defects that finalizerlint's rules report",
		FactTypes:  []analysis.Fact{new(summary)},
		ResultType: reflect.TypeFor[*Package](),
		Run: func(pass *analysis.Pass) (result any, err error) {
			if pass.Module == nil || !IsFirstParty(pass.Module.Path, pass.Module.Version, firstParty()) {
				return &Package{}, nil
			}
			defer func() {
				if cause := recover(); cause != nil {
					err = errors.Join(ErrPanic, fmt.Errorf("%v", cause))
				}
			}()
			return analyse(pass), nil
		},
	}
}

// ErrPanic marks a failure of the linter itself.
var ErrPanic = errors.New("internal error in finalizerlint, please report it")

// IsFirstParty reports whether a module's code is the user's own.
func IsFirstParty(path, version string, named []string) bool {
	return path != "" && (version == "" || slices.Contains(named, path))
}

// analyser holds what the questions about one package share.
type analyser struct {
	pass    *analysis.Pass
	types   *library.Classifier
	program ir.Program
	lowered lower.Output
	result  *Package
	// reported holds the defects that this package and its imports have, by siteKey.
	reported map[string]bool

	entered     map[*ir.Func]bool
	controllers []*walk.Controller
	calls       callIndex
	// What can only be judged once every walk is done.
	patchUses    map[ast.Node]bool
	delays       []*delay
	delayAt      map[delayKey]*delay
	removedNames map[string]bool
}

func analyse(pass *analysis.Pass) *Package {
	imported := importSummaries(pass)
	a := &analyser{
		pass: pass, types: library.NewClassifier(), program: imported.program, reported: imported.reported,
		result:  &Package{Files: productionFiles(pass), JudgedBodies: map[string]bool{}},
		entered: map[*ir.Func]bool{}, patchUses: map[ast.Node]bool{}, delayAt: map[delayKey]*delay{}, removedNames: map[string]bool{},
	}
	a.lowered = lower.Package(lower.Input{
		Package: pass.Pkg, Info: pass.TypesInfo, Files: a.result.Files,
		Program: a.program, Implementations: imported.implementations, Immutable: imported.immutable,
	})
	a.walkRoots()
	a.settleLocks()
	a.settleMismatches()
	a.settleDelays()
	pass.ExportPackageFact(a.summarise())
	return a.result
}

// productionFiles leaves out tests, test support and generated code.
func productionFiles(pass *analysis.Pass) []*ast.File {
	return slices.DeleteFunc(slices.Clone(pass.Files), func(file *ast.File) bool {
		return isTestFile(pass.Fset.File(file.FileStart).Name()) || isGenerated(file) ||
			slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool {
				path, err := strconv.Unquote(spec.Path.Value)
				return err == nil && library.IsTestImport(path)
			})
	})
}

// ask puts every question to the graph. The order is the rules' precedence.
func (a *analyser) ask(q *inquiry) {
	q.askWipes()
	q.askUnlockedPatches()
	if q.partial {
		return
	}
	q.askMismatches()
	q.askUnconditionalWrites()
	q.askUnsavedEdits()
	q.askGuards()
	q.askMissingReads()
	q.askEarlyExits()
	q.askGates()
	q.askFallthroughs()
	q.askDelays()
}

// objectIn names the first API object in the syntax as the user wrote it, or else by its kind.
func (a *analyser) objectIn(node ast.Node, kind string) string {
	name := ""
	ast.Inspect(node, func(n ast.Node) bool {
		switch e := n.(type) {
		case *ast.FuncLit:
			return false
		case *ast.Ident, *ast.SelectorExpr, *ast.IndexExpr:
			tv := a.pass.TypesInfo.Types[e.(ast.Expr)]
			t := a.types.Of(tv.Type)
			if name == "" && tv.IsValue() && t.Class == library.Object && !library.IsObjectMeta(tv.Type) && (t.Named == kind || t.Named == "" || kind == "") {
				name = types.ExprString(e.(ast.Expr))
			}
		}
		return name == ""
	})
	if name == "" {
		return describeKind(kind)
	}
	return name
}

func describeKind(kind string) string {
	if kind == "" {
		return "the object"
	}
	return "the " + library.KindName(kind)
}

// finalizerName is "the finalizer", or `finalizer "name"` if the name is constant.
func finalizerName(name *walk.Value) string {
	if text, ok := name.Const(); ok {
		return "finalizer " + strconv.Quote(text)
	}
	return "the finalizer"
}
