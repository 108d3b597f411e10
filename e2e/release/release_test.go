// Package release tries the ways in which the linter reaches a user.
package release

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/finalizerlint/finalizerlint/internal/testenv"
)

func lintsExample(t *testing.T, linter string) {
	t.Helper()
	if out := testenv.Run(t, testenv.Module(t, "example"), linter).Want(t, 1).Stdout; !strings.Contains(out, "(unlockedpatch)") {
		t.Errorf("%s printed:\n%s", linter, out)
	}
}

func TestArchive(t *testing.T) {
	dir := t.TempDir()
	testenv.Run(t, testenv.Path("tools"), "go", "run", "./dist", "-version=v9", "-out="+dir, "-platforms=windows/amd64 "+runtime.GOOS+"/"+runtime.GOARCH).Want(t, 0)
	testenv.Run(t, dir, "tar", "-xzf", "finalizerlint_v9_"+runtime.GOOS+"_"+runtime.GOARCH+".tar.gz").Want(t, 0)
	linter := filepath.Join(dir, "finalizerlint")
	if out := testenv.Run(t, dir, linter, "-version").Stdout; out != "finalizerlint v9\n" {
		t.Errorf("-version printed %q", out)
	}
	lintsExample(t, linter)
}

// This is also what pre-commit does, so it must install one command and no tool of ours.
func TestInstallFromClone(t *testing.T) {
	dir := t.TempDir()
	testenv.Run(t, dir, "git", "clone", "--quiet", "file://"+testenv.Path(), "clone").Want(t, 0)
	t.Setenv("GOBIN", filepath.Join(dir, "bin"))
	testenv.Run(t, filepath.Join(dir, "clone"), "go", "install", "./...").Want(t, 0)
	if installed, _ := fs.Glob(os.DirFS(dir), "bin/*"); len(installed) != 1 {
		t.Errorf("installed: %v", installed)
	}
	lintsExample(t, filepath.Join(dir, "bin", "finalizerlint"))
}

// runAction runs the action's steps in dir as GitHub's runner does, and gives the outcome of the last.
func runAction(t *testing.T, dir string, inputs map[string]string) (outcome testenv.Outcome) {
	t.Helper()
	var action struct {
		Inputs map[string]struct{ Default string }
		Runs   struct {
			Steps []struct {
				Run string
				Env map[string]string
			}
		}
	}
	if err := yaml.Unmarshal([]byte(testenv.Read(t, testenv.Path("action.yml"))), &action); err != nil {
		t.Fatal(err)
	}
	var expressions []string
	for name, input := range action.Inputs {
		value, given := inputs[name]
		if !given {
			value = input.Default
		}
		expressions = append(expressions, "${{ inputs."+name+" }}", value)
	}
	temporary := t.TempDir()
	for _, step := range action.Runs.Steps {
		outcome.Want(t, 0)
		args := []string{"GITHUB_ACTION_PATH=" + testenv.Path(), "RUNNER_TEMP=" + temporary}
		for name, value := range step.Env {
			args = append(args, name+"="+strings.NewReplacer(expressions...).Replace(value))
		}
		outcome = testenv.Run(t, dir, "env", append(args, "bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step.Run)...)
	}
	return outcome
}

func TestAction(t *testing.T) {
	repository := t.TempDir()
	module := filepath.Join(repository, "my operator")
	if err := os.CopyFS(module, os.DirFS(testenv.Module(t, "example"))); err != nil {
		t.Fatal(err)
	}
	testenv.Run(t, repository, "git", "init", "--quiet").Want(t, 0)

	out := runAction(t, repository, map[string]string{"working-directory": "my operator", "sarif": "out.sarif", "args": "-gaterequeue=false"}).Want(t, 1).Stdout
	if strings.Count(out, " file=my operator/controller/backup.go,") != 5 {
		t.Errorf("annotations:\n%s", out)
	}
	if sarif := testenv.Read(t, filepath.Join(repository, "out.sarif")); strings.Count(sarif, `"ruleId"`) != 5 {
		t.Errorf("SARIF:\n%s", sarif)
	}

	testenv.Run(t, module, testenv.Build(t, ".", "./cmd/finalizerlint"), "-write-baseline=baseline.json").Want(t, 0)
	runAction(t, repository, map[string]string{"working-directory": "my operator", "baseline": "baseline.json"}).Want(t, 0)

	if out := runAction(t, repository, map[string]string{"all-modules": "true"}).Want(t, 1).Stdout; !strings.Contains(out, "file=my operator/") {
		t.Errorf("with all-modules:\n%s", out)
	}
	runAction(t, repository, map[string]string{"sarif": "out.sarif", "args": "-no-such-flag"}).Want(t, 2)
	if _, err := os.Stat(filepath.Join(repository, "out.sarif")); err == nil {
		t.Error("a usage error left a SARIF file")
	}
}

// recipe gives the first block of a language below a heading of docs/ci.md.
func recipe(t *testing.T, heading, language string) string {
	t.Helper()
	_, section, _ := strings.Cut(testenv.Read(t, testenv.Path("docs", "ci.md")), "\n## "+heading)
	_, block, found := strings.Cut(section, "```"+language+"\n")
	if !found {
		t.Fatalf("no %s under %q", language, heading)
	}
	block, _, _ = strings.Cut(block, "```")
	return block
}

func TestMakefileRecipeInVendoredProject(t *testing.T) {
	dir := testenv.Copy(t, testenv.Module(t, "example"))
	testenv.Write(t, filepath.Join(dir, "Makefile"), recipe(t, "Prow", "make"))
	testenv.Write(t, filepath.Join(dir, ".finalizerlint-baseline.json"), `{"version": 1, "findings": []}`)
	testenv.Run(t, dir, "go", "mod", "vendor").Want(t, 0)
	t.Setenv("GOFLAGS", "-mod=vendor")
	if out := testenv.Run(t, dir, "make", "FINALIZERLINT="+testenv.Path()).Want(t, 2); !strings.Contains(out.Stdout, "(unlockedpatch)") {
		t.Errorf("make printed:\n%s%s", out.Stdout, out.Stderr)
	}
}

func TestProblemMatcher(t *testing.T) {
	var file struct {
		Tasks []struct {
			Args           []string
			ProblemMatcher struct{ Pattern struct{ Regexp string } }
		}
	}
	if err := json.Unmarshal([]byte(recipe(t, "An editor", "json")), &file); err != nil {
		t.Fatal(err)
	}
	task := file.Tasks[0]
	out := testenv.Run(t, testenv.Module(t, "example"), testenv.Build(t, ".", "./cmd/finalizerlint"), task.Args...).Want(t, 1).Stdout
	matches := regexp.MustCompile("(?m)"+task.ProblemMatcher.Pattern.Regexp).FindAllStringSubmatch(out, -1)
	if len(matches) != 6 || matches[0][1] != "controller/backup.go" || matches[0][5] != "deletionfallthrough" {
		t.Errorf("matched %q", matches)
	}
}

func TestPreCommitHook(t *testing.T) {
	repository := t.TempDir()
	if err := os.CopyFS(filepath.Join(repository, "operator"), os.DirFS(testenv.Module(t, "example"))); err != nil {
		t.Fatal(err)
	}
	testenv.Write(t, filepath.Join(repository, "go.mod"), "module example.com/root\n\ngo 1.26.0\n")
	testenv.Write(t, filepath.Join(repository, "root.go"), "package root\n")
	testenv.Write(t, filepath.Join(repository, ".finalizerlint-baseline.json"), `{"version": 1, "findings": []}`)
	output := func(name string, args ...string) string {
		return strings.TrimSpace(testenv.Run(t, testenv.Path(), name, args...).Want(t, 0).Stdout)
	}
	testenv.Write(t, filepath.Join(repository, ".pre-commit-config.yaml"), strings.NewReplacer(
		"https://github.com/finalizerlint/finalizerlint", "file://"+testenv.Path(), "COMMIT", output("git", "rev-parse", "HEAD"),
	).Replace(recipe(t, "pre-commit", "yaml")))
	t.Setenv("GOMODCACHE", output("go", "env", "GOMODCACHE"))
	t.Setenv("PRE_COMMIT_HOME", t.TempDir())
	testenv.Run(t, repository, "git", "init", "--quiet").Want(t, 0)
	testenv.Run(t, repository, "git", "add", ".").Want(t, 0)

	testenv.Run(t, repository, "pre-commit", "run", "--files", "root.go").Want(t, 0)
	out := testenv.Run(t, repository, "pre-commit", "run").Want(t, 1).Stdout
	if !strings.Contains(out, "operator/controller/backup.go:") || strings.Contains(out, "WARNING") {
		t.Errorf("pre-commit printed:\n%s", out)
	}
}
