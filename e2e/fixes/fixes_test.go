// Package fixes_test checks that -fix changes nothing of what a controller stores or returns.
// To try another build of the linter, name it in LINTER.
package fixes_test

import (
	"fmt"
	"go/format"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/finalizerlint/finalizerlint/internal/testenv"
)

const (
	controllers = 600
	// minFixed keeps the test from passing because nothing is fixed.
	minFixed = 50
)

func fill(text string, pairs ...string) string { return strings.NewReplacer(pairs...).Replace(text) }

func pick[T any](random *rand.Rand, list []T) T { return list[random.IntN(len(list))] }

// generate gives the source of two packages, and of each controller by itself. Some helpers lie in the second package.
func generate() (generated, library string, each []string) {
	random := rand.New(rand.NewPCG(1, 0)) //nolint:gosec // A repeatable sample.
	generated = "package generated\n" + fill(imports, "LIBRARY", `"example.com/operator/library"`) + shared
	library = "package library\n" + fill(imports, "LIBRARY", "")
	all := "\nvar All = []func(client.Client) interface{ Reconcile(context.Context, ctrl.Request) (ctrl.Result, error) }{\n"
	for i := range controllers {
		number, save, exported := strconv.Itoa(i), pick(random, saves), random.IntN(8) == 0
		name, qualifier := "save"+number, ""
		if exported {
			name, qualifier = "Save"+number, "library."
		}
		help := fill(helper, "NAME", name, "BODY", fill(pick(random, handlers), "SAVE", save.edit, "WRITE", save.write))
		call := fill(pick(random, calls), "CHANGE", "{\n"+pick(random, changes)+"\n}", "HELP", qualifier+name+"(ctx, r.Client, obj)")
		entry := fill(reconciler, "NUMBER", number, "CALL", call)
		if generated += entry; exported {
			library += help
		} else {
			generated += help
		}
		all += "func(c client.Client) interface{ Reconcile(context.Context, ctrl.Request) (ctrl.Result, error) } { return &r" + number + "{base{Client: c}} },\n"
		each = append(each, entry+help)
	}
	return generated + all + "}\n", library, each
}

func TestFixesKeepBehaviour(t *testing.T) {
	dir, fixtures := t.TempDir(), testenv.Module(t, "testdata")
	generated, library, each := generate()
	for name, source := range map[string]string{"generated/generated.go": generated, "library/library.go": library, "main.go": testenv.Read(t, "testdata/main.go")} {
		formatted, err := format.Source([]byte(source))
		if err != nil {
			t.Fatal(name, err)
		}
		testenv.Write(t, filepath.Join(dir, name), string(formatted))
	}
	for _, name := range []string{"go.mod", "go.sum"} {
		testenv.Write(t, filepath.Join(dir, name), testenv.Read(t, filepath.Join(fixtures, name)))
	}
	run := func() []string { return strings.Split(testenv.Run(t, dir, "go", "run", ".").Want(t, 0).Stdout, "\n") }
	linter := os.Getenv("LINTER")
	if linter == "" {
		linter = testenv.Build(t, ".", "./cmd/finalizerlint")
	}

	before := run()
	said := testenv.Run(t, dir, linter, "-fix", "./generated", "./library").Want(t, 1).Stderr
	after := run()

	// The other drivers apply fixes unchecked, so the command's own check must have nothing to drop.
	if dropped := regexp.MustCompile(`.*the fixed code would.*`).FindString(said); dropped != "" {
		t.Error(dropped)
	}
	var fixed int
	if _, err := fmt.Sscanf(said, "finalizerlint: fixed %d", &fixed); err != nil || fixed < minFixed {
		t.Errorf("%d findings were fixed, want at least %d", fixed, minFixed)
	}
	if len(before) != len(after) || len(before) < controllers {
		t.Fatalf("%d runs before the fixes, and %d after", len(before), len(after))
	}
	harmed := map[int]bool{}
	for i := range before {
		if number, _ := strconv.Atoi(strings.Split(before[i], " ")[0]); before[i] != after[i] && !harmed[number] {
			harmed[number] = true
			t.Errorf("before: %s\nafter:  %s\n%s", before[i], after[i], each[number])
		}
	}
	t.Logf("%d controllers, %d findings fixed, %d controllers harmed", controllers, fixed, len(harmed))
}
