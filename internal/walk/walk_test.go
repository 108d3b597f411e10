package walk_test

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/lower"
	"github.com/finalizerlint/finalizerlint/internal/testenv"
	"github.com/finalizerlint/finalizerlint/internal/walk"
)

// tracer is a domain with one library function: mark, whose calls are events.
type tracer struct {
	*walk.Walker
	marks map[*graph.Event]string
}

func (d *tracer) Call(c *walk.Call) []*walk.Value {
	switch {
	case c.Func != nil:
		results, _ := d.Enter(c, 0, func(*walk.Summary) int { return walk.MaxSteps })
		return results
	case c.Ref != nil && c.Ref.Text == "p.mark":
		return d.Each(c.Arg(0), func(text *walk.Value) []*walk.Value {
			d.marks[d.Emit(&graph.Event{Kind: graph.Outside})] = text.Text
			return nil
		})
	}
	return nil
}

func (*tracer) Describe(_, _ *walk.Value, _ *ir.Node)              {}
func (*tracer) Eval(*ir.Node, []*walk.Value) *walk.Value           { return nil }
func (*tracer) Load(*walk.Value, *ir.Node) *walk.Value             { return nil }
func (*tracer) Store(*walk.Value, *ir.Node, *walk.Value, *ir.Node) {}
func (*tracer) Overwrite(_, _ *walk.Value, _ *ir.Node)             {}
func (*tracer) Changed(*walk.Value)                                {}
func (*tracer) Escaped(*walk.Value)                                {}
func (*tracer) Stored(*ir.Node, *walk.Value)                       {}
func (*tracer) DoubtOf(graph.Source, *walk.Value) *graph.Doubt     { return nil }
func (*tracer) Notices(graph.Source) bool                          { return false }
func (*tracer) Tested(*walk.Test, graph.Cond)                      {}
func (*tracer) Returned(*ir.Func, *ir.Node, []*walk.Value)         {}
func (*tracer) Signature(*walk.Value) uint64                       { return 0 }
func (*tracer) Decide(graph.Form, *walk.Value, *walk.Value) (graph.Cond, bool) {
	return graph.False, false
}

func load(t *testing.T) (ir.Program, []*ir.Func) {
	t.Helper()
	c, program := testenv.Check(t, "testdata/programs.go"), ir.NewProgram()
	return program, lower.Package(lower.Input{Package: c.Package, Info: c.Info, Files: c.Files, Program: program}).Funcs
}

func trace(program ir.Program, root *ir.Func, stepLimit int) (*tracer, error) {
	d := &tracer{marks: map[*graph.Event]string{}}
	d.Walker = walk.New(program, root, d)
	d.StepLimit = stepLimit
	return d, walk.WithinLimits(func() {
		var args []*walk.Value
		for i := range root.Params {
			args = append(args, d.Fresh(&root.Params[i]))
		}
		if d.Run(args); d.Here != nil {
			d.Emit(&graph.Event{Kind: graph.Exit, Return: &graph.Return{}})
		}
		d.Finish()
	})
}

// sequences gives each series of marks that one of the paths makes from their event on.
func (d *tracer) sequences(paths graph.Paths, rest []*graph.Event, before string) []string {
	switch paths.Kind {
	case graph.Exit:
		return []string{before + "end"}
	case graph.Restart:
		return []string{before + "again"}
	default:
	}
	if mark, ok := d.marks[paths.Event]; ok {
		before += mark + " "
	}
	var all []string
	for i, e := range rest {
		if next := paths.Then(e); next.Exist() {
			all, paths = append(all, d.sequences(next, rest[i+1:], before)...), paths.And(e.Passed().Not())
		}
	}
	return all
}

// Each exported function of the file is a root, and starts with a mark. The golden file has all that it can do.
func TestGolden(t *testing.T) {
	program, funcs := load(t)
	var out strings.Builder
	for _, fn := range funcs {
		if name := fn.Name(); fn.ID != "p."+name || name[0] > 'Z' {
			continue
		}
		d, err := trace(program, fn, walk.MaxSteps)
		if err != nil {
			t.Fatal(err)
		}
		sequences := d.sequences(d.Events[0].Paths(), d.Events[1:], "")
		slices.Sort(sequences)
		fmt.Fprintf(&out, "%s\n\t%s\n", fn.Name(), strings.Join(slices.Compact(sequences), "\n\t"))
	}
	testenv.Golden(t, "testdata/programs.golden", out.String())
}

func TestStepLimit(t *testing.T) {
	program, _ := load(t)
	for limit, want := range map[int]error{3: walk.ErrTooLong, 1000: nil} {
		t.Run(strconv.Itoa(limit), func(t *testing.T) {
			if _, err := trace(program, program.Funcs["p.Steps"], limit); !errors.Is(err, want) {
				t.Errorf("error %v, want %v", err, want)
			}
		})
	}
}
