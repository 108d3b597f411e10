package rule

import (
	"fmt"
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/library"
)

// Walk is one rule's view of the graph of one root.
type Walk struct {
	*Pass
	*graph.Graph
}

// IsReconcile reports whether the root is a reconcile entry.
func (w *Walk) IsReconcile() bool { return w.Root.IsEntry() }

// IsPeripheral reports whether the root is code that no queue retries, such as a command or a webhook.
func (w *Walk) IsPeripheral() bool { return w.Root.Role.IsPeripheral() }

// EntryOr gives the root's own site if it is an entry, and else the place.
func (w *Walk) EntryOr(at graph.Place) graph.Place {
	if w.IsReconcile() {
		return w.Entry()
	}
	return at
}

// Entry is the place of the root's own declaration.
func (w *Walk) Entry() graph.Place {
	return graph.Place{Frame: &graph.Frame{Func: w.Root}, Syntax: w.Root.Syntax}
}

// KindOf gives the kind that one of the root's watches is of, or "".
func (w *Walk) KindOf(watch *graph.Watch) string {
	if watch.Kind == "" && watch.Primary && w.Subject != nil {
		return w.Subject.Kind()
	}
	return watch.Kind
}

// Retried says how often the root is called again while it fails, in words that follow "is".
func (w *Walk) Retried() string {
	if w.IsReconcile() && w.Root.Contract.MayGiveUp {
		return "retried in vain"
	}
	return "retried for ever"
}

func (w *Walk) note(at graph.Place, text string) {
	if w.Notes != nil {
		if note := fmt.Sprintf("%s at %s: %s", w.rule.Name, w.Describe(at), text); !slices.Contains(w.Notes[w.Graph], note) {
			w.Notes[w.Graph] = append(w.Notes[w.Graph], note)
		}
	}
}

// Exempt returns applies. If that is true, it notes for -debug that the named exemption kept the event from being reported.
func (w *Walk) Exempt(e *graph.Event, name string, applies bool) bool {
	if applies {
		w.note(e.At, "exempt: "+name)
	}
	return applies
}

// Sure reports whether there is no doubt. If there is one, the site is listed as unjudged.
func (w *Walk) Sure(site graph.Place, doubt *graph.Doubt) bool {
	if doubt == nil {
		return true
	}
	reason := doubt.Reason
	if doubt.At.Valid() {
		reason += " (" + w.Describe(doubt.At) + ")"
	}
	w.note(site, "unjudged: "+reason)
	if node := w.Syntax(w.Local(site)); node != nil {
		w.List(Unjudged{Rule: w.rule.Name, Node: node, Reason: reason, Limit: doubt.Limit})
	}
	return false
}

// Proven reports whether the paths exist whichever way the doubts go. If they merely may, the site is listed as unjudged.
func (w *Walk) Proven(site graph.Place, paths graph.Paths) bool {
	return paths.Exist() && w.Sure(site, paths.Doubt())
}

// Report records a defect at a place, or at the call that leads to it from this package. About is the code by which
// rules tell that they have seen the same defect. Report gives nil if the defect is known: from another path or root,
// or from an imported package in which it was complete. Otherwise the caller must fill in the message.
// A known defect is given again if this sighting is more severe.
func (w *Walk) Report(at graph.Place, severity Severity, about ...graph.Place) *Defect {
	severity = w.lowered(severity)
	defect, isNew := w.defectAt(at, severity)
	var superiors []*Defect
	for _, place := range about {
		key := claim{w.Graph, place}
		for _, other := range w.claims[key] {
			if slices.Contains(w.rule.GivesWayTo, other.Rule) {
				superiors = append(superiors, other)
			}
		}
		if !slices.Contains(w.claims[key], defect) {
			w.claims[key] = append(w.claims[key], defect)
		}
	}
	if defect.alone = defect.alone || len(superiors) == 0; defect.alone {
		defect.YieldsTo = nil
	} else {
		defect.YieldsTo = append(defect.YieldsTo, superiors...)
	}
	switch w.note(at, "reported"); {
	case isNew:
		w.Defects = append(w.Defects, defect)
	case severity < defect.Severity:
		defect.Severity, defect.Trail, defect.Fix, defect.NoFix, defect.Cause = severity, nil, nil, "", ""
	default:
		return nil
	}
	return defect
}

// lowered gives the severity of a defect in this walk. Code that no framework is seen to run may never run in a controller.
func (w *Walk) lowered(severity Severity) Severity {
	if w.IsReconcile() || w.Root.Role == library.Validator || w.Root.Role == library.EventHandler {
		return severity
	}
	return max(severity, Warning, Strict.If(w.isTestSupport()))
}

// Gather is as Report, for a defect that has several causes. It gives the defect each time, so that each can be explained.
func (w *Walk) Gather(at graph.Place, severity Severity) (defect *Defect, isNew bool) {
	if defect = w.Report(at, severity); defect != nil {
		return defect, true
	}
	return w.defectAt(at, w.lowered(severity))
}

func (w *Walk) defectAt(at graph.Place, severity Severity) (defect *Defect, isNew bool) {
	strict := severity == Strict
	for ; at.Valid(); at = at.Caller {
		key := func(strict bool) string {
			return fmt.Sprint(w.rule.Name, " ", strict, " ", at.Site().Key())
		}
		for _, key := range []string{key(false), key(strict)} {
			if defect := w.byKey[key]; defect != nil {
				return defect, false
			}
			if w.Reported[key] {
				return &Defect{Rule: w.rule.Name, Severity: severity}, false
			}
		}
		if node := w.Syntax(at); node != nil {
			defect = &Defect{Rule: w.rule.Name, Node: node, Function: at.Func.Name(), Severity: severity}
			if at.Func.IsLiteral() && at.Func.IsEntry() {
				defect.Function = "the reconciler in " + defect.Function
			}
			w.Reported[key(strict)], w.byKey[key(strict)] = true, defect
			return defect, true
		}
	}
	return &Defect{Rule: w.rule.Name}, false
}

// BlameHelper makes one finding of the defects that are complete at one place in another package, whichever calls lead there.
func (w *Walk) BlameHelper(defect *Defect, at graph.Place) {
	if w.Syntax(at) == nil {
		defect.Cause = at.Site().Key()
	}
}

// Explain adds a place to the defect's trail.
func (w *Walk) Explain(defect *Defect, at graph.Place, text string) {
	node := w.Syntax(w.Local(at))
	if node != nil && node != defect.Node && !slices.ContainsFunc(defect.Trail, func(s Step) bool { return s.Node == node }) {
		defect.Trail = append(defect.Trail, Step{node, text})
	}
}

// ReportMissing records a defect in the handling of a read's NotFound, and explains how the error gets there.
// A getter that hands back a testable error has done its part, so the defect stands at its caller. Place says where.
func (w *Walk) ReportMissing(read *graph.Event, severity Severity) (defect *Defect, place graph.Place) {
	at := read.At
	for at.Caller.Valid() && read.HandsBack(at.Frame) {
		at = at.Caller
	}
	// The package of a helper has at most a warning of it, if it cannot see the removal that depends on the read.
	if removal := read.Found().First(graph.OwnRemoval); removal != nil && severity == Error && w.IsReconcile() {
		if both, _ := graph.Meet(read.At, removal.At); w.Syntax(both) != nil {
			at = w.Local(at)
		}
	}
	if defect = w.Report(at, severity, read.At); defect != nil {
		w.Explain(defect, read.At, "the request is made here")
		for call := at.Caller; call.Valid(); call = call.Caller {
			w.Explain(defect, call, "the request is reached through this call")
		}
	}
	return defect, at
}

// ExplainRemoval adds to the trail the finalizer removal that the paths reach.
func (w *Walk) ExplainRemoval(defect *Defect, paths graph.Paths) {
	if removal := paths.First(graph.OwnRemoval); removal != nil {
		w.Explain(defect, removal.At, "this finalizer removal is never reached")
	}
}

// AlwaysFails reports whether every path from a read's NotFound ends in an error, where one that finds the object need not.
// If it is in doubt whether some path ends well, the site is listed as unjudged.
func (w *Walk) AlwaysFails(site graph.Place, read *graph.Event) bool {
	missing := read.Missing()
	if read.Deferred || !missing.Can(graph.FailedExit) || !read.Found().Can(graph.CleanExit) {
		return false
	}
	if missing.Can(graph.CleanExit) {
		w.Sure(site, missing.DoubtOfReaching(graph.CleanExit))
		return false
	}
	return true
}
