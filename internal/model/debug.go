package model

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/rule"
)

func describeWiring(out io.Writer, pkg *rule.Package, controller *graph.Controller) {
	fmt.Fprintf(out, "wired at %s; all watches read: %t\n", pkg.Describe(controller.At), !controller.Unreadable)
	for _, watch := range controller.Watches {
		if watch.Periodic {
			fmt.Fprintln(out, "watch of a timer")
		} else if watch.At.Valid() {
			fmt.Fprintf(out, "watch of %q at %s; primary: %t; drops: %s\n", library.KindName(watch.Kind), pkg.Describe(watch.At), watch.Primary, watch.Drops)
		}
	}
}

// describeWalks prints each walk that runs the named function: what happens inside it, and what the rules made of the walk.
func describeWalks(pkg *rule.Package, name string) string {
	named := func(fn *ir.Func) bool {
		return fn.Package == pkg.Pkg.Path() && (fn.ID == name || strings.HasSuffix(fn.ID, "."+name) || strings.HasSuffix(fn.ID, "/"+name))
	}
	inside := func(at graph.Place) bool {
		for ; at.Valid(); at = at.Caller {
			if named(at.Func) {
				return true
			}
		}
		return false
	}
	var out strings.Builder
	for _, fn := range pkg.Lowered.Funcs {
		if named(fn) && !slices.ContainsFunc(slices.Concat(pkg.Graphs, pkg.Validations), func(g *graph.Graph) bool { return g.Entered[fn] }) {
			fmt.Fprintf(&out, "%s: no walk runs it, as it holds no site and none depends on it, or it is past a limit\n", ir.ShortName(fn.ID))
		}
	}
	for _, g := range slices.Concat(pkg.Graphs, pkg.Validations) {
		if !slices.ContainsFunc(pkg.Lowered.Funcs, func(fn *ir.Func) bool { return g.Entered[fn] && named(fn) }) {
			continue
		}
		fmt.Fprintf(&out, "walk of %s: %d events, %d nodes\n", ir.ShortName(g.Root.ID), len(g.Events), g.Size())
		for _, controller := range pkg.ControllersOf(g.Root) {
			describeWiring(&out, pkg, controller)
		}
		g.Dump(&out, func(e *graph.Event) bool { return inside(e.At) }, pkg.Describe)
		var skipped []string
		for _, call := range g.Skipped {
			if line := fmt.Sprintf("not entered at %s: %s: %s\n", pkg.Describe(call.At), call.Callee.Name(), call.Why); inside(call.At) && !slices.Contains(skipped, line) {
				skipped = append(skipped, line)
			}
		}
		out.WriteString(strings.Join(skipped, ""))
		for _, note := range pkg.Notes[g] {
			fmt.Fprintln(&out, note)
		}
	}
	return out.String()
}
