// Package drivers sends the same cases through the command, go vet and golangci-lint.
package drivers

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/finalizerlint/finalizerlint/analyzers"
	"github.com/finalizerlint/finalizerlint/internal/suite"
	"github.com/finalizerlint/finalizerlint/internal/testenv"
)

// driver runs the linter on all of a module, and gives its findings as "file:line:column: message (rule)".
type driver func(t *testing.T, dir string, settings analyzers.Settings, fix bool) []string

var drivers = map[string]driver{"command": command, "vet": vet, "golangci": golangci}

func linter(t *testing.T) string {
	t.Helper()
	return testenv.Build(t, ".", "./cmd/finalizerlint")
}

func flags(settings analyzers.Settings, fix bool) []string {
	list := []string{fmt.Sprint("-strict=", settings.Strict), "-severity=" + settings.Severity}
	for _, name := range settings.Disable {
		list = append(list, "-"+name+"=false")
	}
	for _, module := range settings.FirstParty {
		list = append(list, "-first-party="+module)
	}
	if fix {
		list = append(list, "-fix")
	}
	return append(list, "./...")
}

var findingLine = regexp.MustCompile(`(?m)^\S+\.go:\d+:\d+: .* \(\w+\)$`)

func findingsIn(t *testing.T, outcome testenv.Outcome, text string) []string {
	t.Helper()
	findings := findingLine.FindAllString(text, -1)
	outcome.Want(t, min(len(findings), 1))
	return slices.Sorted(slices.Values(findings))
}

func command(t *testing.T, dir string, settings analyzers.Settings, fix bool) []string {
	t.Helper()
	outcome := testenv.Run(t, dir, linter(t), flags(settings, fix)...)
	return findingsIn(t, outcome, outcome.Stdout)
}

func vet(t *testing.T, dir string, settings analyzers.Settings, fix bool) []string {
	t.Helper()
	outcome := testenv.Run(t, dir, "go", append([]string{"vet", "-vettool=" + linter(t)}, flags(settings, fix)...)...)
	return findingsIn(t, outcome, strings.ReplaceAll("\n"+outcome.Stderr, "\n./", "\n"))
}

// runGolangci runs golangci-lint with the example settings, after the replacements in them.
func runGolangci(t *testing.T, dir string, replacements *strings.Replacer, args ...string) testenv.Outcome {
	t.Helper()
	t.Setenv("GOLANGCI_LINT_CACHE", t.TempDir())
	config := filepath.Join(t.TempDir(), "golangci.yml")
	testenv.Write(t, config, replacements.Replace(testenv.Read(t, testenv.Path(".golangci.example.yml")))+"run:\n  relative-path-mode: wd\n")
	return testenv.Run(t, dir, testenv.Build(t, "e2e", "./golangci-lint"),
		append([]string{"run", "--config=" + config, "--allow-parallel-runners", "--show-stats=false", "--output.json.path=stdout"}, args...)...)
}

func golangci(t *testing.T, dir string, settings analyzers.Settings, fix bool) []string {
	t.Helper()
	outcome := runGolangci(t, dir, strings.NewReplacer(
		"strict: false", fmt.Sprint("strict: ", settings.Strict),
		"severity: warning", "severity: '"+settings.Severity+"'",
		"disable: []", "disable: ["+strings.Join(settings.Disable, ",")+"]",
		"first-party: []", "first-party: ["+strings.Join(settings.FirstParty, ",")+"]",
	), fmt.Sprint("--fix=", fix))
	var report struct {
		Issues []struct {
			Text string
			Pos  struct {
				Filename     string
				Line, Column int
			}
		}
	}
	if err := json.Unmarshal([]byte(outcome.Stdout), &report); err != nil {
		t.Fatalf("%v\n%s", err, outcome.Stderr)
	}
	var text strings.Builder
	for _, issue := range report.Issues {
		rule, message, _ := strings.Cut(issue.Text, ": ")
		fmt.Fprintf(&text, "%s:%d:%d: %s (%s)\n", issue.Pos.Filename, issue.Pos.Line, issue.Pos.Column, message, rule)
	}
	return findingsIn(t, outcome, text.String())
}

func sameInAll(t *testing.T, dir string, settings analyzers.Settings) []string {
	t.Helper()
	want := command(t, dir, settings, false)
	for _, name := range []string{"vet", "golangci"} {
		if diff := cmp.Diff(want, drivers[name](t, dir, settings, false)); diff != "" {
			t.Errorf("-command +%s:\n%s", name, diff)
		}
	}
	return want
}

func hasRule(findings []string, rule string) bool {
	return slices.ContainsFunc(findings, func(f string) bool { return strings.HasSuffix(f, "("+rule+")") })
}

func TestSameFindings(t *testing.T) {
	dir := testenv.Module(t, "testdata")
	findings := sameInAll(t, dir, analyzers.Settings{})
	for _, rule := range append(analyzers.Rules, suite.Directive) {
		if !hasRule(findings, rule.Name) {
			t.Errorf("no case of %s was reported", rule.Name)
		}
	}
	if errors := sameInAll(t, dir, analyzers.Settings{Severity: "error"}); hasRule(errors, "lostrequeue") || !hasRule(errors, "unlockedpatch") {
		t.Errorf("with errors only:\n%s", strings.Join(errors, "\n"))
	}
	strict := sameInAll(t, dir, analyzers.Settings{Strict: true, Disable: []string{"finalizerwipe"}})
	if hasRule(strict, "finalizerwipe") || !slices.ContainsFunc(strict, func(f string) bool { return strings.HasPrefix(f, "strict/") }) {
		t.Errorf("the settings had no effect:\n%s", strings.Join(strict, "\n"))
	}
}

func TestPackageWithOnlyTests(t *testing.T) {
	dir := testenv.Copy(t, testenv.Module(t, "example"))
	testenv.Write(t, filepath.Join(dir, "smoke", "smoke_test.go"), "package smoke\n")
	outcome := runGolangci(t, dir, strings.NewReplacer(), "--tests=false")
	if outcome.Want(t, 1); !strings.Contains(outcome.Stdout, "unlockedpatch") {
		t.Errorf("no finding in:\n%s", outcome.Stdout)
	}
}

// A helper of a locally replaced module is followed only if the module is named, and a file that uses cgo is the user's own.
func TestSameFindingsWithReplacedModuleAndCgo(t *testing.T) {
	dir := testenv.Copy(t, testenv.Module(t, "example"))
	testenv.Write(t, filepath.Join(dir, "lib", "go.mod"), "module example.com/lib\n\ngo 1.26.0\n")
	testenv.Write(t, filepath.Join(dir, "lib", "lib.go"), "package lib\n\nfunc None() []string { return nil }\n")
	testenv.Run(t, dir, "go", "mod", "edit", "-require=example.com/lib@v0.0.0", "-replace=example.com/lib=./lib").Want(t, 0)
	testenv.Write(t, filepath.Join(dir, "native", "native.go"), `package native

// static int one(void) { return 1; }
import "C"

import (
	"context"

	"example.com/lib"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func One() int { return int(C.one()) }

func Clear(ctx context.Context, c client.Client, obj client.Object) error {
	obj.SetFinalizers(lib.None())
	return c.Update(ctx, obj)
}
`)
	isNative := func(f string) bool { return strings.HasPrefix(f, "native/native.go:16:2:") }
	if slices.ContainsFunc(sameInAll(t, dir, analyzers.Settings{}), isNative) {
		t.Error("a module that is not first-party was followed")
	}
	if !slices.ContainsFunc(sameInAll(t, dir, analyzers.Settings{FirstParty: []string{"example.com/lib"}}), isNative) {
		t.Error("the first-party module was not followed")
	}
}

func TestFixes(t *testing.T) {
	original := testenv.Module(t, "testdata")
	want := testenv.Sources(t, original)
	goldens, _ := filepath.Glob(filepath.Join(original, "*", "*.go.golden"))
	for _, golden := range goldens {
		name, _ := filepath.Rel(original, strings.TrimSuffix(golden, ".golden"))
		want[name] = testenv.Read(t, golden)
	}
	position := regexp.MustCompile(`:\d+:\d+:`)
	before := position.ReplaceAllString(strings.Join(command(t, original, analyzers.Settings{}, false), "\n"), "")

	for _, name := range slices.Sorted(maps.Keys(drivers)) {
		t.Run(name, func(t *testing.T) {
			dir := testenv.Copy(t, original)
			for _, run := range []string{"first", "second"} {
				drivers[name](t, dir, analyzers.Settings{}, true)
				if diff := cmp.Diff(want, testenv.Sources(t, dir)); diff != "" {
					t.Fatalf("after the %s run (-golden +got):\n%s", run, diff)
				}
			}
			testenv.Run(t, dir, "go", "build", "./...").Want(t, 0)
			if untidy := testenv.Run(t, dir, "gofmt", "-l", ".").Want(t, 0).Stdout; untidy != "" {
				t.Errorf("not gofmt-clean:\n%s", untidy)
			}
			for _, finding := range command(t, dir, analyzers.Settings{}, false) {
				if !strings.Contains(before, position.ReplaceAllString(finding, "")) {
					t.Errorf("new finding: %s", finding)
				}
			}
		})
	}
}

func TestPluginRejectsUnknownSettings(t *testing.T) {
	for wrong, named := range map[string]string{"strickt: true": "strickt", "enable: [unlocked]": `"unlocked"`} {
		outcome := runGolangci(t, testenv.Module(t, "example"), strings.NewReplacer("enable: []", wrong)).Want(t, 3)
		if !strings.Contains(outcome.Stderr, named) {
			t.Errorf("the error does not name %s: %s", named, outcome.Stderr)
		}
	}
}

// A package that go vet has seen as a dependency still has its findings, and an edit to it still reaches its importers.
func TestVetCache(t *testing.T) {
	dir := testenv.Copy(t, testenv.Module(t, "example"))
	const lib = "package lib\n\nconst Body = `{\"metadata\":{\"finalizers\":null}}`\n\n//go:noinline\nfunc Rest(list []string) []string { return %s }\n"
	testenv.Write(t, filepath.Join(dir, "lib", "lib.go"), fmt.Sprintf(lib, "list"))
	testenv.Write(t, filepath.Join(dir, "mid", "mid.go"),
		"package mid\n\nimport \"example.com/backup-operator/lib\"\n\n//go:noinline\nfunc Rest(list []string) []string { return lib.Rest(list) }\n")
	testenv.Write(t, filepath.Join(dir, "user", "user.go"), `package user

import (
	"context"

	"example.com/backup-operator/mid"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func Trim(ctx context.Context, c client.Client, obj client.Object) error {
	obj.SetFinalizers(mid.Rest(obj.GetFinalizers()))
	return c.Update(ctx, obj)
}
`)
	run := func(pkg string) testenv.Outcome { return testenv.Run(t, dir, "go", "vet", "-vettool="+linter(t), pkg) }
	run("./user").Want(t, 0)
	if out := run("./lib").Want(t, 1).Stderr; !strings.Contains(out, "(finalizerwipe)") {
		t.Errorf("the dependency:\n%s", out)
	}
	testenv.Write(t, filepath.Join(dir, "lib", "lib.go"), fmt.Sprintf(lib, "nil"))
	if out := run("./user").Want(t, 1).Stderr; !strings.Contains(out, "user.go") {
		t.Errorf("the importer:\n%s", out)
	}
}
