package lower_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/lower"
	"github.com/finalizerlint/finalizerlint/internal/testenv"
)

func lowerFile(t *testing.T, name string) []*ir.Func {
	t.Helper()
	c := testenv.Check(t, name)
	return lower.Package(lower.Input{Package: c.Package, Info: c.Info, Files: c.Files, Program: ir.NewProgram()}).Funcs
}

func TestGolden(t *testing.T) {
	for _, name := range []string{"control", "values"} {
		t.Run(name, func(t *testing.T) {
			var out strings.Builder
			for _, fn := range lowerFile(t, filepath.Join("testdata", name+".go")) {
				fmt.Fprint(&out, fn)
			}
			testenv.Golden(t, filepath.Join("testdata", name+".golden"), out.String())
		})
	}
}

func TestEffects(t *testing.T) {
	want := map[string][2]ir.Params{ // what each changes, and what its results point into
		"reads":      {0, 0},
		"sets":       {ir.Param(1), 0},
		"setsStatus": {ir.Param(0).Status(), 0},
		"passesOn":   {ir.Param(0), 0},
		"part":       {0, ir.Param(0)},
		"viaPart":    {ir.Param(0), 0},
	}
	funcs := lowerFile(t, "testdata/effects.go")
	if len(funcs) != len(want) {
		t.Fatalf("%d functions, want %d", len(funcs), len(want))
	}
	for _, fn := range funcs {
		if got := [2]ir.Params{fn.Changes, fn.Aliases}; got != want[fn.Name()] {
			t.Errorf("%s: effects %b, want %b", fn.Name(), got, want[fn.Name()])
		}
	}
}
