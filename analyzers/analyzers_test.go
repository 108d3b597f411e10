package analyzers_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/finalizerlint/finalizerlint/analyzers"
	"github.com/finalizerlint/finalizerlint/internal/testenv"
)

// together runs all the rules as one analyzer, with each message led by its rule. Every
// case is thus also a test that no other rule fires, and Kubernetes is loaded only once.
func together(options *analyzers.Options) *analysis.Analyzer {
	rules := analyzers.New(analyzers.Rules, options)
	return &analysis.Analyzer{
		Name: "together", Doc: "run every rule", Requires: rules[0].Requires,
		Run: func(pass *analysis.Pass) (any, error) {
			for _, rule := range rules {
				own := *pass
				own.Report = func(d analysis.Diagnostic) {
					d.Message = rule.Name + ": " + d.Message
					pass.Report(d)
				}
				if _, err := rule.Run(&own); err != nil {
					return nil, err
				}
			}
			return nil, nil
		},
	}
}

// With RequireCoverage, a case that expects nothing also asserts that its sites were judged.
func TestRules(t *testing.T) {
	dir := testenv.Module(t, "testdata")
	var patterns []string
	for name := range testenv.Sources(t, dir) {
		if pattern := "./" + filepath.Dir(name); pattern != "./strict" && !slices.Contains(patterns, pattern) {
			patterns = append(patterns, pattern)
		}
	}
	fixed := map[string]bool{}
	for _, result := range analysistest.RunWithSuggestedFixes(t, dir, together(&analyzers.Options{RequireCoverage: true}), patterns...) {
		for _, d := range result.Action.Diagnostics {
			name := result.Action.Package.Fset.File(d.Pos).Name()
			fixed[name] = fixed[name] || len(d.SuggestedFixes) > 0
		}
	}
	// analysistest passes over the golden file of a file that gets no fix.
	goldens, _ := fs.Glob(os.DirFS(dir), "*/*.golden")
	for _, golden := range goldens {
		if !fixed[filepath.Join(dir, strings.TrimSuffix(golden, ".golden"))] {
			t.Errorf("%s: no fix is offered", golden)
		}
	}
}

func TestLibraryGo(t *testing.T) {
	analysistest.Run(t, testenv.Module(t, "analyzers/testdata/librarygo"), together(&analyzers.Options{RequireCoverage: true}), ".")
}

func TestStrict(t *testing.T) {
	analysistest.Run(t, testenv.Module(t, "testdata"), together(analyzers.Settings{Strict: true}.Options()), "./strict")
}

func TestEveryRuleHasItsPage(t *testing.T) {
	readme := testenv.Read(t, testenv.Path("README.md"))
	for _, rule := range analyzers.Rules {
		proof := "e2e/proofs/" + rule.Name + "_test.go"
		for _, part := range []string{"# " + rule.Name + "\n", "\n## What\n", "\n## Why\n", "\n## Bad\n", "\n## Good\n", "\n## Left alone\n", "\n## Limits\n", "(../../" + proof + ")"} {
			if !strings.Contains(rule.Doc, part) {
				t.Errorf("the page of %s lacks %q", rule.Name, part)
			}
		}
		if _, err := os.Stat(testenv.Path(proof)); err != nil {
			t.Error(err)
		}
		if !strings.Contains(readme, "(analyzers/"+rule.Name+"/README.md)") {
			t.Errorf("README.md does not link to %s", rule.Name)
		}
	}
}
