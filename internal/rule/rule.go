// Package rule makes analyzers of rules, and is the one way by which a finding is emitted.
package rule

import (
	"cmp"
	"fmt"
	"go/ast"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/passes/inspect"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/finalizerlint/finalizerlint/internal/directive"
	"github.com/finalizerlint/finalizerlint/internal/model"
)

// Home is the project's address.
const Home = "https://github.com/finalizerlint/finalizerlint"

// Rule is one class of bug.
type Rule struct {
	Name string
	// Doc is the rule's page: a heading, a one-paragraph summary, and sections.
	Doc string
	// Page is where the rule is described, if not in its own folder.
	Page  string
	Check func(*Pass)
}

// Summary is the first paragraph of the rule's page, on one line.
func (r *Rule) Summary() string {
	paragraphs := strings.Split(strings.ReplaceAll(r.Doc, "\r", ""), "\n\n")
	return strings.ReplaceAll(paragraphs[1], "\n", " ")
}

// URL is the address of the rule's page.
func (r *Rule) URL() string {
	return Home + "/blob/main/" + cmp.Or(r.Page, "analyzers/"+r.Name+"/README.md")
}

// Options are read when an analyzer runs, so that flags can set them after it is made.
type Options struct {
	Strict bool
	// FirstParty names the modules, besides the main one, whose code is followed.
	FirstParty []string
	// Golangci leaves nolint comments to golangci-lint, and omits the related
	// places, each of which it would show as a finding.
	Golangci bool
	// NameRules ends each message with its rule, for a driver that does not show it.
	NameRules bool
}

// Suite is a set of options and the analyzers that all rules under them share.
type Suite struct {
	options           *Options
	model, directives *analysis.Analyzer
}

// Default is the suite of each rule package's own Analyzer.
var Default = NewSuite(&Options{})

// NewSuite returns a suite. Analyzers of two suites cannot run together.
func NewSuite(options *Options) *Suite {
	s := &Suite{options: options, model: model.New(func() []string { return options.FirstParty })}
	s.directives = &analysis.Analyzer{
		Name:       "finalizerlintdirectives",
		Doc:        "read finalizerlint's ignore directives",
		Requires:   []*analysis.Analyzer{s.model},
		ResultType: reflect.TypeFor[[]*directive.Directive](),
		Run: func(pass *analysis.Pass) (any, error) {
			var all []*directive.Directive
			for _, file := range pass.ResultOf[s.model].(*model.Package).Files {
				all = append(all, directive.In(pass.Fset, file)...)
			}
			return all, nil
		},
	}
	return s
}

// Analyzer gives the rule's analyzer.
func (s *Suite) Analyzer(r *Rule) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name:     r.Name,
		Doc:      r.Summary(),
		URL:      r.URL(),
		Requires: []*analysis.Analyzer{s.model, s.directives, inspect.Analyzer},
		Run: func(pass *analysis.Pass) (any, error) {
			p := &Pass{
				Pass: pass, Model: pass.ResultOf[s.model].(*model.Package), rule: r, options: s.options,
				Directives: pass.ResultOf[s.directives].([]*directive.Directive),
			}
			if len(p.Model.Files) > 0 {
				r.Check(p)
				p.reportStale()
			}
			return nil, nil
		},
	}
}

// Pass is one rule's view of one package.
type Pass struct {
	*analysis.Pass
	Model      *model.Package
	Directives []*directive.Directive

	rule    *Rule
	options *Options
	used    []*directive.Directive
}

// Root is the cursor above the package's files.
func (p *Pass) Root() inspector.Cursor {
	return p.ResultOf[inspect.Analyzer].(*inspector.Inspector).Root()
}

// Each visits the nodes of the given types in the files that rules may report in.
func (p *Pass) Each(visit func(inspector.Cursor), types ...ast.Node) {
	for file := range p.Root().Children() {
		if slices.Contains(p.Model.Files, file.Node().(*ast.File)) {
			for cursor := range file.Preorder(types...) {
				visit(cursor)
			}
		}
	}
}

// Emit reports a finding, unless a directive hides it or it is strict and that is off.
func (p *Pass) Emit(site model.Site, message string, fix ...analysis.SuggestedFix) {
	hidden := site.Strict && !p.options.Strict
	for _, d := range p.Directives {
		if d.Covers(p.rule.Name, site.Node.Pos()) && (!d.Nolint || !p.options.Golangci) {
			hidden, p.used = true, append(p.used, d)
		}
	}
	if !hidden {
		p.emit(site, message, fix)
	}
}

func (p *Pass) emit(site model.Site, message string, fixes []analysis.SuggestedFix) {
	if p.options.NameRules {
		message += " (" + p.rule.Name + ")"
	}
	d := analysis.Diagnostic{Pos: site.Node.Pos(), End: site.Node.End(), Message: message, URL: p.rule.URL(), SuggestedFixes: fixes}
	if !p.options.Golangci {
		for _, step := range site.Trail {
			d.Related = append(d.Related, analysis.RelatedInformation{Pos: step.Node.Pos(), End: step.Node.End(), Message: step.Text})
		}
	}
	p.Report(d)
}

func (p *Pass) reportStale() {
	for _, d := range p.Directives {
		if d.Err == nil && slices.Contains(d.Rules, p.rule.Name) && !slices.Contains(p.used, d) {
			p.emit(model.Site{Node: d.Comment}, fmt.Sprintf("this directive hides no %s finding; remove it", p.rule.Name), nil)
		}
	}
}
