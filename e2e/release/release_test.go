// Package release tries the ways in which the linter reaches a user.
package release

import (
	"io/fs"
	"os"
	"path/filepath"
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
	if strings.Count(out, "::error file=my operator/controller/backup.go,") != 5 {
		t.Errorf("annotations:\n%s", out)
	}
	if sarif := testenv.Read(t, filepath.Join(repository, "out.sarif")); strings.Count(sarif, `"ruleId"`) != 5 {
		t.Errorf("SARIF:\n%s", sarif)
	}

	testenv.Run(t, module, testenv.Build(t, ".", "./cmd/finalizerlint"), "-write-baseline=baseline.json").Want(t, 0)
	runAction(t, repository, map[string]string{"working-directory": "my operator", "baseline": "baseline.json"}).Want(t, 0)
}
