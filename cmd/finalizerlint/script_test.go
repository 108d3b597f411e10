package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/finalizerlint/finalizerlint/internal/testenv"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"finalizerlint": main})
}

// Each script starts in a copy of the example operator, beside its own files.
func TestScripts(t *testing.T) {
	example := testenv.Module(t, "example")
	var goEnv map[string]string
	if err := json.Unmarshal([]byte(testenv.Run(t, example, "go", "env", "-json", "GOMODCACHE", "GOCACHE").Want(t, 0).Stdout), &goEnv); err != nil {
		t.Fatal(err)
	}
	// The scripts run offline, and to vendor or in a workspace the go command wants some modules that it otherwise does without.
	workspace := testenv.Copy(t, example)
	testenv.Run(t, workspace, "go", "mod", "vendor", "-o", t.TempDir()).Want(t, 0)
	testenv.Run(t, workspace, "go", "work", "init", ".").Want(t, 0)
	testenv.Run(t, workspace, "go", "list", "-deps", "./...").Want(t, 0)
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", "script"),
		Setup: func(env *testscript.Env) error {
			for name, value := range goEnv {
				env.Setenv(name, value)
			}
			env.Setenv("GOPROXY", "off")
			env.Setenv("GOTOOLCHAIN", "local")
			return os.CopyFS(env.WorkDir, os.DirFS(example))
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": wantStatus, "replace": replace},
	})
}

// wantStatus is "status N ARGS...": it runs the linter and checks its exit status.
func wantStatus(ts *testscript.TestScript, _ bool, args []string) {
	got := "0"
	if err := ts.Exec("finalizerlint", args[1:]...); err != nil {
		got = strings.TrimPrefix(err.Error(), "exit status ")
	}
	if got != args[0] {
		ts.Fatalf("exit status %s, want %s", got, args[0])
	}
}

// replace is "replace FILE OLD NEW", with Go's escapes in OLD and NEW.
func replace(ts *testscript.TestScript, _ bool, args []string) {
	unquote := func(text string) string {
		unquoted, err := strconv.Unquote(`"` + strings.ReplaceAll(text, `"`, `\"`) + `"`)
		ts.Check(err)
		return unquoted
	}
	content, old := ts.ReadFile(args[0]), unquote(args[1])
	if !strings.Contains(content, old) {
		ts.Fatalf("%s does not hold %q", args[0], old)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(content, old, unquote(args[2]))), 0o600))
}
