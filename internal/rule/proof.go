package rule

import (
	"cmp"
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/rewrite"
)

// A fix changes code for every caller, so it needs its precondition on every path of every walk,
// and no caller out of view. Each function here says why that is not shown, or gives "" if it is.

// sending is a write as one walk saw it.
type sending struct {
	*Walk
	event *graph.Event
}

// proofs is what the package's walks together show of its writes.
type proofs struct {
	// sendings lists the writes by the call that sends them, and by the one that makes their patch.
	sendings map[graph.Site][]sending
	// unfollowed holds the functions of which some call was not entered.
	unfollowed map[*ir.Func]bool
}

func (w *Walk) sendingsAt(at graph.Place) []sending {
	if w.proofs == nil {
		w.proofs = w.gatherProofs()
	}
	return w.proofs.sendings[at.Site()]
}

// atEvery gives the first objection to any sending at the place.
func (w *Walk) atEvery(at graph.Place, objection func(sending) string) string {
	for _, s := range w.sendingsAt(at) {
		if why := objection(s); why != "" {
			return why
		}
	}
	return ""
}

func (p *Pass) gatherProofs() *proofs {
	all := &proofs{map[graph.Site][]sending{}, map[*ir.Func]bool{}}
	var markCallees func(fn *ir.Func)
	markCallees = func(fn *ir.Func) {
		if fn != nil && !all.unfollowed[fn] && fn.Is(ir.Finalizers|ir.Patches) {
			all.unfollowed[fn] = true
			for _, id := range fn.Uses {
				markCallees(p.Program.Funcs[id])
			}
		}
	}
	for _, fn := range p.givenUp {
		markCallees(fn)
	}
	for _, g := range p.Graphs {
		for _, call := range g.Skipped {
			markCallees(call.Callee)
		}
		for _, e := range g.Events {
			if e.Write == nil {
				continue
			}
			for _, at := range []graph.Place{e.At, e.Write.Made} {
				if at.Valid() {
					all.sendings[at.Site()] = append(all.sendings[at.Site()], sending{&Walk{p, g}, e})
				}
			}
		}
	}
	return all
}

// whyOpen says why the calls from the frame top down to the write may be made in ways that no walk saw.
func (s sending) whyOpen(top *graph.Frame) string {
	for at := s.event.At; at.Frame != top; at = at.Caller {
		switch fn := at.Func; {
		case fn.IsEntry() && !at.Caller.Valid():
			return ""
		case !at.Caller.Valid(), !fn.IsLiteral() && s.isCallableElsewhere(fn):
			return fn.Name() + " may have callers that are out of view"
		case s.proofs.unfollowed[fn]:
			return "not every call of " + fn.Name() + " was followed"
		}
	}
	return ""
}

// whyOriginUnknown says why something out of view may have changed or outdated the object before the write.
func (s sending) whyOriginUnknown() string {
	switch source := s.event.Write.Source; {
	case source.Fetched != nil:
		read, _ := graph.Meet(source.Fetched.At, s.event.At)
		if !s.event.Paths().Always(source.Fetched.Passed()) {
			return "the object is not read here on every path"
		}
		return s.whyOpen(read.Frame)
	case s.IsReconcile() && source.Identity() == s.Subject:
		return s.whyOpen(nil)
	}
	return cmp.Or(s.whyOpen(nil), "it is not known where the object comes from")
}

// WhyNotGuard says why the write cannot be skipped when its edit changes nothing.
func (w *Walk) WhyNotGuard(edit, write *graph.Event) string {
	return w.atEvery(write.At, func(s sending) string {
		e := s.event
		switch {
		case e.Write.Source == nil || !s.SendsOnlyFinalizers(e) || e.When(e.Write.MixedStatus).Exist():
			return "the object may have other changes that the write saves or resets"
		case slices.ContainsFunc(slices.Concat(e.Write.Saves, e.Write.Loses), func(other graph.Carried) bool { return other.At.Site() != edit.At.Site() }):
			return "the write saves other edits too"
		case e.When(e.Write.Stale).Exist():
			return "the write also refreshes an object that an earlier request has outdated"
		case e.Write.Repeated || editsAgain(e):
			return "after a failure the edit may run again on the same copy, and a guard would then skip the write"
		}
		return s.whyOriginUnknown()
	})
}

func editsAgain(write *graph.Event) bool {
	failed := write.When(write.Write.Fails)
	for range failed.Following(func(e *graph.Event) bool {
		return e.Edit != nil && e.Edit.Target == write.Write.Source || e.Write != nil && e.Write.Source == write.Write.Source && e.At.Site() == write.At.Site()
	}) {
		return true
	}
	return failed.Can(graph.Restarts)
}

// WhyNotLock says why the patch that the write sends cannot be given the optimistic lock.
func (w *Walk) WhyNotLock(write *graph.Event) string {
	if write.Write.Style != graph.MergeDiff || write.Write.Typed || !write.At.Within(write.Write.Made.Frame) {
		return "the patch is not one that MergeFrom makes for this write alone"
	}
	return w.atEvery(write.Write.Made, func(s sending) string {
		e := s.event
		conflicts := e.When(e.Write.Conflicts)
		switch {
		case e.Write.Source == nil || e.At.Site() != write.At.Site() || e.When(e.Write.Mixed, s.AnyOf(e.Write.Saves).Not(), s.AnyOf(e.Write.Loses).Not()).Exist():
			return "the patch serves other writes too, which a lock could make fail"
		case e.When(e.Write.Stale).Exist() || e.Write.Repeated:
			return "a request of the reconciler's own may outdate the base, and a lock would then always fail"
		case s.IsReconcile() && conflicts.Can(graph.IdleExit|graph.TerminalExit|graph.OwnRemoval):
			return "a conflict would not be retried"
		}
		return cmp.Or(s.whyOpen(nil), s.whyOriginUnknown())
	})
}

// DefectsAbout gives the named rule's defects that any walk has about the write at the place.
func (w *Walk) DefectsAbout(rule string, write graph.Place) (defects []*Defect) {
	for _, s := range w.sendingsAt(write) {
		for _, defect := range w.claims[claim{s.Graph, s.event.At}] {
			if defect.Rule == rule && !slices.Contains(defects, defect) {
				defects = append(defects, defect)
			}
		}
	}
	return defects
}

// Followup says what else a write needs, once its edit is mended, to be no new finding, and why that cannot be done.
func (w *Walk) Followup(edit, e *graph.Event, unguarded bool) (then rewrite.Followup, whyNot string) {
	if e.Write.Style != graph.PatchHelper && !e.Paths().Always(e.Write.Locked) {
		then.NeedsLock, then.Lockable, whyNot = true, w.Syntax(e.Write.Made), w.WhyNotLock(e)
	}
	if unguarded && w.SendsOnlyFinalizers(e) {
		then.NeedsGuard, then.Write, whyNot = true, w.Syntax(e.At), cmp.Or(whyNot, w.WhyNotGuard(edit, e))
	}
	return then, whyNot
}
