package graph

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
)

// Dump prints the chosen events, one a line, each with the events that can come straight after it. Where names a place.
func (g *Graph) Dump(w io.Writer, chosen func(*Event) bool, where func(Place) string) {
	d := dumper{g, map[*Event]int{}, map[*Object]int{}}
	for i, e := range g.Events {
		d.numbers[e] = i + 1
	}
	next := g.successors()
	for _, e := range g.Events {
		if !chosen(e) {
			continue
		}
		line := fmt.Sprintf("%d %s: %s", d.numbers[e], where(e.At), d.describe(e))
		if g.Subject != nil && g.Decided(e.node, g.Deleting()) <= True {
			line += map[bool]string{true: " [deleting]", false: " [live]"}[g.Possible(e.node, g.Deleting())]
		}
		if doubt := e.Paths().Doubt(); doubt != nil {
			line += " [in doubt: " + doubt.Reason + "]"
		}
		separator := " ->"
		for _, after := range next[e] {
			if e.Paths().Then(after).Exist() {
				line, separator = line+separator+" "+strconv.Itoa(d.numbers[after]), ""
			}
		}
		fmt.Fprintln(w, line)
	}
}

// successors gives, for each event, those that follow it in the flow with none between.
func (g *Graph) successors() map[*Event][]*Event {
	next, latest := map[*Event][]*Event{}, make([][]*Event, len(g.nodes))
	events := g.Events
	for _, n := range g.nodes[1:] {
		before := latest[n.dominator.parent.index]
		if n.joined != nil {
			before = nil
			for _, from := range n.joined {
				before = append(before, latest[from.index]...)
			}
			slices.SortFunc(before, func(a, b *Event) int { return int(a.node.id - b.node.id) })
			before = slices.Compact(before)
		}
		if latest[n.index] = before; len(events) > 0 && events[0].node == n {
			for _, e := range before {
				next[e] = append(next[e], events[0])
			}
			latest[n.index], events = []*Event{events[0]}, events[1:]
		}
	}
	return next
}

type dumper struct {
	*Graph
	numbers map[*Event]int
	objects map[*Object]int
}

var (
	verbNames  = [...]string{"get", "list", "delete", "create", "update", "patch", "hand over"}
	opNames    = [...]string{"add", "remove", "wipe", "change"}
	formNames  = [...]string{"true", "zero", "equal", "less", "deleting", "present"}
	kindNames  = [...]string{"", "call to another system", "requeue", "next element", "restart", "exit"}
	styleNames = [...]string{"unreadable", "whole", "merge diff", "strategic diff", "raw", "raw strategic", "patch helper", "mutate", "mutate", "apply"}
)

func (d *dumper) describe(e *Event) string {
	parts := []string{kindNames[e.Kind]}
	flag := func(name string, cond Cond) {
		if cond = d.Decided(e.node, cond); cond == True {
			parts = append(parts, name)
		} else if cond != False {
			parts = append(parts, name+"?")
		}
	}
	switch {
	case e.Test != nil:
		parts = append(parts, "test", formNames[e.Test.Form], d.operand(e.Test.Left), d.operand(e.Test.Right))
	case e.Read != nil:
		parts = append(parts, verbNames[e.Read.Verb], d.object(e.Read.Object), d.edits("discards", e.Read.Discards))
	case e.Edit != nil:
		parts = append(parts, opNames[e.Edit.Op], d.operand(e.Edit.Name), "on", d.object(e.Edit.Target))
		flag("changes", e.Edit.Changes)
	case e.Write != nil:
		write := e.Write
		parts = append(parts, verbNames[write.Verb], d.object(write.Object), "("+styleNames[write.Style]+")", d.edits("saves", write.Saves), d.edits("loses", write.Loses))
		flag("status", map[bool]Cond{true: True}[write.Status])
		flag("locked", write.Locked)
		flag("mixed", write.Mixed)
		flag("stale", write.Stale)
	case e.Return != nil:
		if e.Kind != Exit {
			parts = append(parts, "return")
		}
		flag("error", e.Return.Fails)
		flag("notfound", e.Return.NotFound)
		flag("terminal", e.Return.Terminal)
		flag("requeue", d.Or(e.Return.Delay, e.Return.Requeue, e.Return.Queued))
	case e.Phase != nil:
		parts = append(parts, "set", e.Phase.Field, strconv.Quote(e.Phase.Text))
	case e.Call != nil && e.Call.Doubt != nil:
		parts = append(parts, "call:", e.Call.Doubt.Reason)
	case e.Call != nil:
		parts = append(parts, fmt.Sprintf("call like that of %d to %d", d.numbers[e.Call.Like[0]], d.numbers[e.Call.Like[len(e.Call.Like)-1]]))
	}
	if e.Deferred {
		parts = append(parts, "(deferred)")
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " ")
}

func (d *dumper) edits(what string, edits Edits) string {
	if len(edits) == 0 {
		return ""
	}
	for _, edit := range edits {
		what += " " + strconv.Itoa(d.numbers[edit.Event])
	}
	return what
}

func (d *dumper) object(o *Object) string {
	switch {
	case o == nil:
		return "by name"
	case o.Identity() == d.Subject:
		return "subject"
	case d.objects[o.Identity()] == 0:
		d.objects[o.Identity()] = len(d.objects) + 1
	}
	return fmt.Sprintf("%s#%d", library.KindName(o.Kind()), d.objects[o.Identity()])
}

func (d *dumper) operand(o *Operand) string {
	switch {
	case o == nil:
		return ""
	case o.Const && o.Class == ir.String:
		return strconv.Quote(o.Text)
	case o.Const:
		return o.Text
	case o.Origin == nil:
		return "?" + o.Field
	}
	return d.object(o.Origin) + "…" + o.Field
}
