package driver_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"github.com/finalizerlint/finalizerlint/analyzers"
	"github.com/finalizerlint/finalizerlint/internal/command/driver"
	"github.com/finalizerlint/finalizerlint/internal/command/load"
	"github.com/finalizerlint/finalizerlint/internal/testenv"
)

func run(t *testing.T, dir string, list []*analysis.Analyzer) *driver.Result {
	t.Helper()
	return driver.Run(t.Context(), load.Config{Dir: dir, Patterns: []string{"./..."}, Progress: io.Discard}, nil, list)
}

// What the loader skips must never change a finding. Set PROJECT to hold it to that on another module.
func TestSameAsStockLoader(t *testing.T) {
	dir := os.Getenv("PROJECT")
	if dir == "" {
		dir = testenv.Copy(t, testenv.Module(t, "testdata"))
		testenv.Write(t, filepath.Join(dir, "mistyped", "a.go"), "package mistyped\n\nimport \"time\"\n\nvar _ string = time.Second\n")
	}
	list := analyzers.New(analyzers.Rules, analyzers.Settings{Strict: true}.Options())
	const format = "%s:#%d: %s (%s), %d related, %d edits"

	result := run(t, dir, list)
	var got []string
	for _, f := range result.Findings {
		got = append(got, fmt.Sprintf(format, f.File.Path, f.Start, f.Message, f.Rule, len(f.Related), len(f.Fix)))
	}

	pkgs, err := packages.Load(&packages.Config{Dir: dir, Mode: packages.LoadAllSyntax | packages.NeedModule}, "./...")
	if err != nil {
		t.Fatal(err)
	}
	sameErrors(t, result.Problems, pkgs)
	graph, err := checker.Analyze(list, pkgs, &checker.Options{SanityCheck: true})
	if err != nil {
		t.Fatal(err)
	}
	var want []string
	for _, action := range graph.Roots {
		for _, d := range action.Diagnostics {
			edits := 0
			for _, fix := range d.SuggestedFixes {
				edits += len(fix.TextEdits)
			}
			at := action.Package.Fset.PositionFor(d.Pos, false)
			want = append(want, fmt.Sprintf(format, at.Filename, at.Offset, d.Message, action.Analyzer.Name, len(d.Related), edits))
		}
	}
	slices.Sort(got)
	if slices.Sort(want); len(want) == 0 && os.Getenv("PROJECT") == "" || !slices.Equal(got, want) {
		t.Errorf("own loader:\n%s\n\nstock loader:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

// sameErrors checks that both loaders refuse the same packages.
func sameErrors(t *testing.T, problems []load.Problem, pkgs []*packages.Package) {
	t.Helper()
	var got, want []string
	for _, problem := range problems {
		got = append(got, problem.Package)
	}
	for pkg := range packages.Postorder(pkgs) {
		if len(pkg.Errors) > 0 {
			want = append(want, pkg.PkgPath)
		}
	}
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(slices.Compact(got), want) {
		t.Errorf("own loader refuses %v\nstock loader refuses %v", problems, want)
	}
}

func TestPanicIsThatPackagesProblem(t *testing.T) {
	fragile := &analysis.Analyzer{Name: "fragile", Run: func(pass *analysis.Pass) (any, error) {
		if pass.Pkg.Name() == "kit" {
			panic("out of luck")
		}
		return nil, nil //nolint:nilnil // It has no result.
	}}
	result := run(t, testenv.Module(t, "testdata"), append(analyzers.New(analyzers.Rules, &analyzers.Options{}), fragile))
	if len(result.Problems) != 1 || result.Problems[0].Package != "example.com/operator/kit" || !strings.Contains(result.Problems[0].Message, "out of luck") {
		t.Errorf("problems: %v", result.Problems)
	}
	if len(result.Findings) == 0 {
		t.Error("the other packages were not analysed")
	}
}
