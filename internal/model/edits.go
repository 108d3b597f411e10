package model

import (
	"go/ast"
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/patchbody"
	"github.com/finalizerlint/finalizerlint/internal/walk"
)

// UnsavedEdit is a finalizer edit that never reaches the server.
type UnsavedEdit struct {
	Site
	Object, Finalizer string
	// Loss is why a write leaves it out. With none, either Reread is true or no write follows.
	Loss   walk.Loss
	Reread bool
	// Base is the copy that is made too late, if it is in the same function as Node.
	Base     ast.Node
	Followup Followup
}

// GuardFault is what is wrong with the test round an edit.
type GuardFault uint8

// The faults.
const (
	LengthForPresence GuardFault = iota
	AddOnlyIfPresent
	RemoveOnlyIfAbsent
	UntestedAppend
	RemovedThenAdded
)

// WrongGuard is an edit under the wrong test.
type WrongGuard struct {
	Site
	Object, Finalizer string
	Fault             GuardFault
}

// Mismatch is an edit of one name where the code around it means another.
type Mismatch struct {
	Site
	Object string
	Op     walk.Op
	// Edited is the name at Node. Other is the one that is tested, if Tested, or else the
	// one that is added. It is "" for a name that a reconciler's cleanup forgets to remove.
	Edited, Other string
	Tested        bool
}

func isEdit(e *walk.Event) bool { return e.Edit != nil && e.Edit.Op <= walk.Remove }

// What is known of a name's presence when an add or a removal has work to do, and when it has none.
var (
	whenDue  = map[walk.Op]walk.Answer{walk.Add: walk.No, walk.Remove: walk.Yes}
	whenDone = map[walk.Op]walk.Answer{walk.Add: walk.Yes, walk.Remove: walk.No}
)

// changes reports whether the event is an add or a removal that may change the list.
func changes(e *walk.Event) bool { return isEdit(e) && e.Edit.Was != whenDone[e.Edit.Op] }

// fate is what becomes of the edits at one place.
type fate struct {
	saved, sent bool
	lostAt      *walk.Event
}

func (q *inquiry) fates() map[*walk.Place]fate {
	fates := map[*walk.Place]fate{}
	lose := func(edits []*walk.Event, at *walk.Event) {
		for _, edit := range edits {
			if f := fates[edit.At]; f.lostAt == nil {
				f.lostAt = at
				fates[edit.At] = f
			}
		}
	}
	for _, e := range q.Events {
		if e.Read != nil {
			lose(e.Read.Discards, e)
		} else if e.Write != nil {
			lose(e.Write.Loses, e)
			for _, edit := range e.Write.Saves {
				f := fates[edit.At]
				f.saved, f.sent = true, f.sent || e.Write.Verb != walk.Handover
				fates[edit.At] = f
			}
		}
	}
	return fates
}

func (q *inquiry) askUnsavedEdits() {
	fates := q.fates()
	for _, events := range q.byPlace(func(e *walk.Event) bool { return isEdit(e) && changes(e) }) {
		e := events[0]
		edit, f := e.Edit, fates[e.At]
		fetchedHere := edit.Target.Fetched() != nil && !edit.Target.Shared() || edit.Target == q.Subject && q.isWired()
		if f.saved || f.lostAt == nil && !fetchedHere || q.Root.Role == library.Peripheral || q.savedElsewhere(edit, fates) ||
			slices.ContainsFunc(events, func(e *walk.Event) bool { return e.Blurred || e.Reach.Any(walk.Hidden) }) {
			continue
		}
		at := e.At
		defect := UnsavedEdit{Finalizer: finalizerName(edit.Name)}
		if f.lostAt != nil {
			at, _ = meet(e.At, f.lostAt.At)
			defect.Reread = f.lostAt.Read != nil
		}
		site, ok := q.site("unsaved", at, false)
		if !ok {
			continue
		}
		q.explain(&site, e.At, "the edit is here")
		if f.lostAt != nil && f.lostAt.Write != nil {
			write := f.lostAt.Write
			if defect.Loss = write.Loss; write.Loss == walk.BaseCopiedLate {
				q.explain(&site, write.Base, "the base is copied here")
				alone := all(q.Events, func(other *walk.Event) bool {
					return other.Write == nil || other.At != f.lostAt.At || all(other.Write.Loses, func(lost *walk.Event) bool { return lost.At == e.At })
				})
				if alone && sameCall(write.Base, e.At) && write.Style == walk.MergeDiff {
					needless := func(other *walk.Event) bool {
						return other.Write != nil && other.At == f.lostAt.At && isNeedless(other, edit)
					}
					defect.Base, defect.Followup = q.syntax(write.Base), q.followup(e, f.lostAt, slices.ContainsFunc(q.Events, needless))
				}
			}
			q.explain(&site, f.lostAt.At, "this write leaves it out")
		} else if f.lostAt != nil {
			q.explain(&site, f.lostAt.At, "this read overwrites it")
		}
		defect.Site, defect.Object = site, q.objectIn(site.Node, edit.Object.Kind())
		q.result.UnsavedEdits = append(q.result.UnsavedEdits, defect)
	}
}

// savedElsewhere reports whether the walk makes the same change to the same object in another way.
// Code that mirrors a saved change in its own copy has lost nothing.
func (q *inquiry) savedElsewhere(edit *walk.Edit, fates map[*walk.Place]fate) bool {
	return slices.ContainsFunc(q.Events, func(e *walk.Event) bool {
		if e.Write != nil {
			return e.Write.Body.Effect != patchbody.None
		}
		return e.Edit != nil && e.Edit.Op == edit.Op && e.Edit.Name == edit.Name && e.Edit.Target != edit.Target &&
			e.Edit.Object.Kind() == edit.Object.Kind() && fates[e.At].saved
	})
}

func (q *inquiry) askGuards() {
	fates := q.fates()
	// Of several edits under one wrong test, the last is the one that matters: an old name goes before the new one comes.
	for _, events := range slices.Backward(q.byPlace(isEdit)) {
		e := events[0]
		if q.claimed[e.At] || !all(events, certain) || e.Edit.Name == nil {
			continue
		}
		if fault, wrong := q.guardFault(events, fates[e.At]); wrong {
			q.reportGuard(e, fault)
		}
	}
	for _, e := range q.Events {
		for i := 1; e.Write != nil && i < len(e.Write.Saves); i++ {
			removal, add := e.Write.Saves[i-1], e.Write.Saves[i]
			if removal.Edit.Op == walk.Remove && add.Edit.Op == walk.Add && removal.Edit.Name == add.Edit.Name && sameCall(removal.At, add.At) &&
				removal.At != add.At && q.alwaysPaired(removal, add) {
				q.reportGuard(add, RemovedThenAdded)
			}
		}
	}
}

// alwaysPaired reports whether no write saves the removal without the add.
func (q *inquiry) alwaysPaired(removal, add *walk.Event) bool {
	return all(q.Events, func(e *walk.Event) bool {
		return e.Write == nil || !hasEditAt(e.Write.Saves, removal.At) || hasEditAt(e.Write.Saves, add.At)
	})
}

func hasEditAt(edits []*walk.Event, p *walk.Place) bool {
	return slices.ContainsFunc(edits, func(edit *walk.Event) bool { return edit.At == p })
}

func (q *inquiry) guardFault(events []*walk.Event, f fate) (GuardFault, bool) {
	edit := events[0].Edit
	var effective []*walk.Event // the same edit, wherever the walk makes it
	for _, e := range q.Events {
		if changes(e) && e.Edit.Op == edit.Op && e.Edit.Name == edit.Name && e.Edit.Object == edit.Object {
			effective = append(effective, e)
		}
	}
	untested := func(e *walk.Event) bool {
		return e.Edit.Was == walk.Maybe && len(e.Tested(edit.Object, walk.No)) == 0
	}
	switch {
	case len(effective) == 0 && edit.Op == walk.Add:
		return AddOnlyIfPresent, true
	case len(effective) == 0:
		return RemoveOnlyIfAbsent, true
	case edit.Op != walk.Add:
		return 0, false
	case all(effective, func(e *walk.Event) bool { return e.Edit.WasEmpty == walk.Yes }):
		return LengthForPresence, !slices.ContainsFunc(q.Events, func(e *walk.Event) bool { return e.Write != nil && e.Write.Body.Effect == patchbody.Appends })
	}
	tidied := slices.ContainsFunc(q.Events, func(e *walk.Event) bool {
		return e.Edit != nil && e.Edit.Op == walk.Change && e.Edit.Object == edit.Object
	})
	return UntestedAppend, f.sent && !tidied && all(events, untested)
}

func (q *inquiry) reportGuard(e *walk.Event, fault GuardFault) {
	// The fault is in the function that holds the test, which may be above a helper that edits.
	at, test := e.At, q.testBefore(e)
	if test != nil {
		if q.claimed[test.At] {
			return
		}
		at, _ = meet(e.At, test.At)
		q.claimed[test.At] = true
	}
	site, ok := q.site("guard", at, false)
	if !ok {
		return
	}
	if test != nil {
		q.explain(&site, test.At, "the test is here")
	}
	q.result.WrongGuards = append(q.result.WrongGuards, WrongGuard{
		Site: site, Object: q.objectIn(site.Node, e.Edit.Object.Kind()), Finalizer: finalizerName(e.Edit.Name), Fault: fault,
	})
}

// testBefore gives the last test of the edited object's finalizers that the walk made before the edit, or nil.
func (q *inquiry) testBefore(edit *walk.Event) *walk.Event {
	var last *walk.Event
	for _, e := range q.Events[:slices.Index(q.Events, edit)] {
		if t := e.Test; t != nil && e.At != edit.At && t.Left.Object() == edit.Edit.Object && (t.Form == walk.IsPresent || t.Left.From() == walk.FromFinalizers) {
			last = e
		}
	}
	return last
}

// editedNames are the constant names that a walk adds to and removes from one kind.
type editedNames struct {
	added, removed map[*walk.Value]*walk.Event
	// open is true if something else may be removed.
	open bool
}

func (q *inquiry) namesOf(kind string) editedNames {
	names := editedNames{added: map[*walk.Value]*walk.Event{}, removed: map[*walk.Value]*walk.Event{}}
	for _, e := range q.Events {
		if e.Edit == nil || e.Edit.Object.Kind() != kind && e.Edit.Object.Kind() != "" {
			names.open = names.open || e.Kind == walk.Unseen || e.Write != nil && e.Write.Body.Effect != patchbody.None
			continue
		}
		switch _, constant := e.Edit.Name.Const(); {
		case !constant || !isEdit(e):
			names.open = true
		case e.Edit.Op == walk.Add:
			names.added[e.Edit.Name] = e
		default:
			names.removed[e.Edit.Name] = e
		}
	}
	return names
}

func (q *inquiry) askMismatches() {
	for _, events := range q.byPlace(isEdit) {
		e := events[0]
		name, constant := e.Edit.Name.Const()
		if e.Edit.Op == walk.Remove {
			q.removedNames[name] = true
		}
		names := q.namesOf(e.Edit.Object.Kind())
		if !constant || names.open {
			continue
		}
		if tested := wrongNameTested(events, names); tested != nil {
			q.reportMismatch(e, tested, q.testBefore(e), true)
		} else if added := q.replacedName(e, names); added != nil {
			q.reportMismatch(e, added.Edit.Name, added, false)
		} else if q.forgetsToRemove(e, names) {
			q.reportMismatch(e, nil, nil, false)
		}
	}
}

// wrongNameTested gives the name whose test decides the edits in place of the edited name's, or nil.
func wrongNameTested(events []*walk.Event, names editedNames) *walk.Value {
	edit := events[0].Edit
	wanted := whenDue[edit.Op]
	if edit.Heeded || all(events, func(e *walk.Event) bool { return e.Edit.Was == edit.Was && edit.Was != walk.Maybe }) {
		return nil // the edited name is tested
	}
	for _, name := range events[0].Tested(edit.Object, wanted) {
		_, constant := name.Const()
		if constant && names.added[name] == nil && names.removed[name] == nil && all(events, func(e *walk.Event) bool { return certain(e) && e.Present(edit.Object, name) == wanted }) {
			return name
		}
	}
	return nil
}

// replacedName gives the add of the name that a reconciler never removes, when it removes e's name in its place.
func (q *inquiry) replacedName(e *walk.Event, names editedNames) *walk.Event {
	if !q.isReconcile() || e.Edit.Op != walk.Remove || len(names.added) != 1 || e.Deleting(e.Edit.Object) == walk.No {
		return nil
	}
	for name, add := range names.added {
		if names.removed[name] == nil && add.Edit.Object == e.Edit.Object && q.first(e, walk.OwnAdd) == nil && q.TestsDeletion && e.Deleting(e.Edit.Object) == walk.Yes {
			return add
		}
	}
	return nil
}

// forgetsToRemove reports whether a reconciler adds a finalizer to its object, cleans up when that is deleted, and removes nothing.
func (q *inquiry) forgetsToRemove(e *walk.Event, names editedNames) bool {
	if !q.isReconcile() || e.Edit.Object != q.Subject || len(names.removed) > 0 {
		return false
	}
	cleansUp, handsOver := false, false
	for _, other := range q.Events {
		if other.At != nil && other.Deleting(q.Subject) == walk.Yes {
			cleansUp = cleansUp || other.Write != nil && q.Does(other).Any(walk.Work) || other.Read != nil && other.Read.Verb == walk.Delete
			handsOver = handsOver || other.Kind == walk.Outside || q.Does(other).Any(walk.OwnWrite)
		}
	}
	return cleansUp && !handsOver
}

func (q *inquiry) reportMismatch(e *walk.Event, other *walk.Value, otherAt *walk.Event, tested bool) {
	q.claimed[e.At] = true
	at := e.At
	if tested && otherAt != nil {
		at, _ = meet(e.At, otherAt.At)
	}
	site, ok := q.site("mismatch", at, false)
	if !ok {
		return
	}
	if otherAt != nil {
		q.explain(&site, otherAt.At, "the other name is here")
	}
	defect := Mismatch{Site: site, Object: q.objectIn(site.Node, e.Edit.Object.Kind()), Op: e.Edit.Op, Tested: tested}
	defect.Edited, _ = e.Edit.Name.Const()
	defect.Other, _ = other.Const()
	q.result.Mismatches = append(q.result.Mismatches, defect)
}

// settleMismatches withdraws a forgotten name that other code in the package may remove.
func (a *analyser) settleMismatches() {
	a.result.Mismatches = slices.DeleteFunc(a.result.Mismatches, func(m Mismatch) bool {
		return m.Other == "" && (a.removedNames[m.Edited] || a.removedNames[""])
	})
}
