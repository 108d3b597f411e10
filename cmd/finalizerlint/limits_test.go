package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/testenv"
)

func repeat(n int, format string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(strings.NewReplacer("#", fmt.Sprint(i), "@", fmt.Sprint(i+1)).Replace(format))
	}
	return text.String()
}

// Code that would take a naive walk for ever still ends, with its bug found or with an error.
func TestLimits(t *testing.T) {
	const (
		signature = "(ctx context.Context, c client.Client, o client.Object, x []int)"
		call      = "(ctx, c, o, x)"
		wipe      = "o.SetFinalizers(nil); _ = c.Update(ctx, o)\n"
	)
	for name, test := range map[string]struct {
		code, want string
		status     int
	}{
		"recursion": {"func a" + signature + " { if len(x) > 0 { b" + call + " }\n" + wipe + "}\nfunc b" + signature + " { a" + call + "; b" + call + " }", "(finalizerwipe)", found},
		"call tree": {
			repeat(200, "func f#"+signature+" { f@"+call+"; f@"+call+" }\n") + "func f200" + signature + " {" + wipe + "}", "(finalizerwipe)", found,
		},
		"flags": {
			"func f" + signature + " {\n" + repeat(300, "b# := false; if x[#] > 0 { b# = true }\n") + repeat(300, "if b# { println() }\n") + wipe + "}",
			"(finalizerwipe)", found,
		},
		"huge function": {"func huge" + signature + " {\n" + repeat(ir.MaxSize/4, "x[#] = #\n") + wipe + "}", "huge was not analysed", failed},
	} {
		t.Run(name, func(t *testing.T) {
			dir := testenv.Copy(t, testenv.Module(t, "example"))
			testenv.Write(t, filepath.Join(dir, "p", "p.go"), "package p\nimport (\"context\"; \"sigs.k8s.io/controller-runtime/pkg/client\")\n"+test.code+"\n")
			if outcome := testenv.Run(t, dir, "finalizerlint", "./p").Want(t, test.status); !strings.Contains(outcome.Stdout+outcome.Stderr, test.want) {
				t.Errorf("want %q in:\n%s%s", test.want, outcome.Stdout, outcome.Stderr)
			}
		})
	}
}

func TestOutputIsTheSameFromRunToRun(t *testing.T) {
	dir := testenv.Module(t, "testdata")
	first := testenv.Run(t, dir, "finalizerlint", "-strict", "-format=sarif").Want(t, found).Stdout
	for _, cores := range []string{"1", "4", "16"} {
		t.Setenv("GOMAXPROCS", cores)
		if testenv.Run(t, dir, "finalizerlint", "-strict", "-format=sarif").Stdout != first {
			t.Errorf("the output differs with GOMAXPROCS=%s", cores)
		}
	}
	if strings.Contains(testenv.Run(t, dir, "finalizerlint").Stdout, "strict/") {
		t.Error("a strict case is reported by default")
	}
}
