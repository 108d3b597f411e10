package model

import (
	"go/ast"
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/patchbody"
	"github.com/finalizerlint/finalizerlint/internal/walk"
)

// UnlockedPatch is a changed finalizer list that is sent with no precondition.
type UnlockedPatch struct {
	Site
	Object  string
	Style   walk.Style
	ByIndex bool
	// ByHand is true for a diff that is made without controller-runtime, which has no lock to turn on.
	ByHand bool
	// Lockable is the call that makes the patch, if adding the lock there is safe.
	Lockable ast.Node
	// Unguarded are the edits whose write must be guarded if it is locked.
	Unguarded []UnconditionalWrite

	write ast.Node
}

// UnconditionalWrite is a finalizer edit whose write is sent even if the edit changed nothing.
type UnconditionalWrite struct {
	Site
	Object, Finalizer string
	Op                walk.Op
	// Conflicts is true if the needless write can fail on a stale read.
	Conflicts bool
	// Tested is true if a presence test guards the edit, though not the write.
	Tested bool
	// Write is the call that sends it, if that is in the same function as Node and saves no other edit.
	Write ast.Node

	write ast.Node
}

// Wipe is a finalizer list that is replaced by something not derived from it.
type Wipe struct {
	Site
	Object string
	// ByPatch is true for a raw patch, and false for a store to the list.
	ByPatch bool
	// Own is the only finalizer that the code adds to or finds on the object. It is "" if no fix is safe.
	Own      string
	Followup Followup
}

// Followup is what else a write needs, once its edit is mended, to be no new finding.
type Followup struct {
	NeedsLock, NeedsGuard bool
	// Lockable is the call that makes the patch, and Write the one that sends it. Either is nil if it cannot be changed.
	Lockable, Write ast.Node
}

func (q *inquiry) followup(edit, e *walk.Event, unguarded bool) Followup {
	then := Followup{NeedsLock: e.Write.Lock != walk.Yes && e.Write.Style != walk.PatchHelper, NeedsGuard: unguarded && q.sendsOnlyFinalizers(e)}
	if e.Write.Style == walk.MergeDiff && !e.Write.Rewritten && sameCall(e.Write.Made, edit.At) {
		then.Lockable = q.syntax(e.Write.Made)
	}
	if sameCall(e.At, edit.At) && !q.mayBeRetried(edit) {
		then.Write = q.syntax(e.At)
	}
	return then
}

func isWrite(e *walk.Event) bool { return e.Write != nil }

func wipeIn(edits []*walk.Event) *walk.Event {
	if i := slices.IndexFunc(edits, func(e *walk.Event) bool { return e.Edit.Op == walk.Wipe }); i >= 0 {
		return edits[i]
	}
	return nil
}

// bodyWipes reports whether a raw patch wipes the list.
func bodyWipes(write *walk.Write) bool {
	body := write.Body
	if write.Style == walk.RawStrategic && body.Effect != patchbody.Nullifies {
		return false // it merges entry by entry
	}
	return body.Effect.Wipes() && !body.Tested && !body.Bare && !body.Manifest
}

// bodyPlace gives where the defect of a raw patch is complete.
func bodyPlace(e *walk.Event) *walk.Place {
	made := e.Write.Made
	switch {
	case made == nil || isInitialiser(made):
		return e.At
	case e.Write.Verb == walk.Handover:
		return made
	}
	if _, send := meet(made, e.At); sameCall(send, made) {
		return send
	}
	return made
}

// isInitialiser reports whether p is in the first value of a package variable.
func isInitialiser(p *walk.Place) bool { return p.Caller != nil && p.Caller.Site == 0 }

func (q *inquiry) askWipes() {
	for _, e := range q.Events {
		if e.Write == nil {
			continue
		}
		write, edit := e.Write, wipeIn(e.Write.Saves)
		if !write.Body.Bare {
			q.result.JudgedBodies[write.Text] = true
		}
		stored := edit != nil && (certain(edit) || q.isUnavoidable(edit.At)) && write.Verb != walk.Handover && (write.Verb != walk.Create || write.Style != walk.WholeObject) &&
			write.Style != walk.Unreadable
		if !stored && (!bodyWipes(write) || !certain(e)) || q.isForcedRemoval(write) {
			continue
		}
		at := bodyPlace(e)
		if stored {
			if at = edit.At; edit.Edit.Given && at.Caller != nil {
				at = at.Caller
			}
		}
		site, ok := q.site("wipe", at, false)
		if !ok {
			continue
		}
		wipe := Wipe{Object: q.objectIn(site.Node, write.Kind), ByPatch: !stored}
		if own := q.ownName(edit); stored && own != nil && q.syntax(edit.At) == site.Node {
			wipe.Own, _ = own.Const()
			wipe.Followup = q.followup(edit, e, edit.Present(edit.Edit.Object, own) != walk.Yes)
		}
		q.explain(&site, write.Made, "the patch is made here")
		q.explain(&site, e.At, "it is sent here")
		if wipe.ByPatch {
			q.explain(&site, at.Caller, "in this call")
		}
		wipe.Site = site
		q.result.Wipes = append(q.result.Wipes, wipe)
	}
}

// isForcedRemoval reports whether code that no reconciler reaches deletes the object too, as an uninstaller does.
func (q *inquiry) isForcedRemoval(write *walk.Write) bool {
	return !q.isReconcile() && slices.ContainsFunc(q.Events, func(e *walk.Event) bool {
		return e.Read != nil && e.Read.Verb == walk.Delete && (e.Read.Object == write.Object || e.Read.Kind == write.Kind)
	})
}

// ownName gives the one finalizer that the walk adds to, or finds on, the edit's object, or nil.
func (q *inquiry) ownName(edit *walk.Event) *walk.Value {
	if edit == nil {
		return nil
	}
	names := edit.Tested(edit.Edit.Object, walk.Yes)
	for _, e := range q.Events {
		if e.Edit != nil && e.Edit.Op == walk.Add && e.Edit.Object == edit.Edit.Object {
			names = append(names, e.Edit.Name)
		}
	}
	if names = slices.Compact(names); len(names) != 1 {
		return nil
	}
	return names[0]
}

// unlocked reports whether a write sends a changed list with no precondition, and whether that is a strict case.
func unlocked(e *walk.Event) (holds, strict bool) {
	write := e.Write
	if write.Lock != walk.No || e.Blurred || wipeIn(write.Saves) != nil {
		return false, false
	}
	switch write.Style {
	case walk.MergeDiff, walk.MutatePatch:
		return len(write.Saves) > 0, false
	case walk.PatchHelper:
		return len(write.Saves) > 0, true
	case walk.StrategicDiff:
		removes := slices.ContainsFunc(write.Saves, func(edit *walk.Event) bool { return edit.Edit.Op == walk.Remove })
		return removes && e.Deleting(write.Object) != walk.Yes, true
	case walk.RawBody:
		return !write.Body.Bare && (write.Body.Effect == patchbody.Resends || write.Body.Effect == patchbody.ByIndex), false
	default:
		return false, false
	}
}

func (q *inquiry) askUnlockedPatches() {
	for _, events := range q.byPlace(isWrite) {
		q.notePatchUse(events)
		for _, e := range events {
			if holds, strict := unlocked(e); holds {
				q.reportUnlocked(e, strict)
			}
		}
	}
}

// notePatchUse records whether the call that makes a patch could be locked, as far as these writes go.
func (q *inquiry) notePatchUse(events []*walk.Event) {
	forFinalizers := slices.ContainsFunc(events, func(e *walk.Event) bool { return len(e.Write.Saves) > 0 })
	for _, e := range events {
		if made := q.syntax(e.Write.Made); made != nil {
			lockable, seen := q.patchUses[made]
			onlyOther := e.Write.Mixed && len(e.Write.Saves) == 0
			q.patchUses[made] = (lockable || !seen) && forFinalizers && !e.Write.Rewritten && !onlyOther && !q.partial
		}
	}
}

func (q *inquiry) reportUnlocked(e *walk.Event, strict bool) {
	write := e.Write
	at := bodyPlace(e)
	naming := at // the call that sends may name the base first
	if write.Style != walk.RawBody {
		naming, at = meet(write.Saves[0].At, e.At)
	}
	site, ok := q.site("unlocked", at, strict)
	if !ok {
		return
	}
	for _, edit := range write.Saves {
		q.explain(&site, edit.At, "the finalizers change here")
	}
	q.explain(&site, write.Made, "the patch is made here")
	q.explain(&site, e.At, "it is sent here")
	defect := UnlockedPatch{
		Site: site, Object: q.objectIn(q.syntax(q.local(naming)), write.Kind), Style: write.Style,
		ByHand: write.Typed, ByIndex: write.Body.Effect == patchbody.ByIndex, write: q.syntax(e.At),
	}
	// A patch that a helper makes and keeps may be sent by code that no walk connects with it.
	if write.Style == walk.MergeDiff && slices.ContainsFunc(chain(e.At), func(p *walk.Place) bool { return sameCall(p, write.Made) }) {
		defect.Lockable = q.syntax(write.Made)
	}
	q.result.UnlockedPatches = append(q.result.UnlockedPatches, defect)
}

// settleLocks withdraws the locks that another use of the patch forbids, and pairs the rest with their guards.
func (a *analyser) settleLocks() {
	for i := range a.result.UnlockedPatches {
		defect := &a.result.UnlockedPatches[i]
		if !a.patchUses[defect.Lockable] {
			defect.Lockable = nil
			continue
		}
		for _, unguarded := range a.result.UnconditionalWrites {
			// The lock reaches every write that sends the patch.
			if slices.ContainsFunc(a.result.UnlockedPatches, func(other UnlockedPatch) bool {
				return other.write == unguarded.write && other.Lockable == defect.Lockable
			}) {
				defect.Unguarded = append(defect.Unguarded, unguarded)
			}
		}
	}
}

func (q *inquiry) askUnconditionalWrites() {
	for _, events := range q.byPlace(isWrite) {
		if !all(events, q.sendsOnlyFinalizers) {
			continue
		}
		// Edits that are sent together are one defect, which stands at the last of them.
		covered := map[*walk.Place]bool{}
		for _, e := range slices.SortedStableFunc(slices.Values(events), func(a, b *walk.Event) int { return len(b.Write.Saves) - len(a.Write.Saves) }) {
			reported := slices.ContainsFunc(e.Write.Saves, func(edit *walk.Event) bool { return covered[edit.At] || q.claimed[edit.At] })
			for _, edit := range slices.Backward(e.Write.Saves) {
				if !reported && slices.ContainsFunc(events, func(other *walk.Event) bool { return isNeedless(other, edit.Edit) }) {
					q.reportUnconditional(e, edit, events)
					reported = true
				}
				covered[edit.At] = true
			}
		}
	}
}

func (q *inquiry) sendsOnlyFinalizers(e *walk.Event) bool {
	write := e.Write
	if write.MixedStatus && !slices.ContainsFunc(q.Events, func(other *walk.Event) bool {
		return other.Write != nil && other.Write.Status && other.Write.Kind == write.Kind
	}) {
		return false
	}
	return !write.Mixed && !write.Status && !e.At.Deferred && write.Verb != walk.Create &&
		(write.Style == walk.WholeObject || write.Style == walk.MergeDiff || write.Style == walk.StrategicDiff)
}

func isConstant(v *walk.Value) bool {
	_, ok := v.Const()
	return ok
}

// isNeedless reports whether the write is sent with no change because the edit found nothing to do.
func isNeedless(e *walk.Event, edit *walk.Edit) bool {
	done := whenDone[edit.Op]
	// Two names that are not constant may be the same one, worked out twice.
	mayAlias := func(name *walk.Value) bool { return name != edit.Name && (!isConstant(name) || !isConstant(edit.Name)) }
	if slices.ContainsFunc(slices.Concat(e.Tested(edit.Object, walk.Yes), e.Tested(edit.Object, walk.No)), mayAlias) {
		return false
	}
	return certain(e) && len(e.Write.Saves)+len(e.Write.Loses) == 0 && done != walk.Maybe && e.Present(edit.Object, edit.Name) == done
}

func (q *inquiry) reportUnconditional(e, edit *walk.Event, events []*walk.Event) {
	at, send := meet(edit.At, e.At)
	site, ok := q.site("unconditional", at, false)
	if !ok {
		return
	}
	q.explain(&site, edit.At, "the edit is here")
	q.explain(&site, send, "the write is sent here")
	defect := UnconditionalWrite{
		Site: site, Object: q.objectIn(site.Node, e.Write.Kind), Finalizer: finalizerName(edit.Edit.Name), Op: edit.Edit.Op,
		Conflicts: e.Write.Lock == walk.Yes, write: q.syntax(e.At),
	}
	defect.Tested = all(q.Events, func(other *walk.Event) bool {
		return other.At != edit.At || other.Edit == nil || other.Edit.Was == whenDue[edit.Edit.Op]
	})
	alone := all(events, func(other *walk.Event) bool {
		return all(other.Write.Saves, func(saved *walk.Event) bool { return saved.At == edit.At })
	})
	if alone && at == edit.At && send == e.At && !q.mayBeRetried(edit) {
		defect.Write = q.syntax(send)
	}
	q.result.UnconditionalWrites = append(q.result.UnconditionalWrites, defect)
}

// mayBeRetried reports whether the edit is in a callback that does not read the object afresh.
// Run again after a failed write, the edit would change nothing, and a guard would skip the write.
func (q *inquiry) mayBeRetried(edit *walk.Event) bool {
	callback := edit.At
	for callback != nil && callback.Definer == nil {
		callback = callback.Caller
	}
	return callback != nil && !slices.ContainsFunc(q.Events, func(e *walk.Event) bool {
		if e.Read == nil || e.Read.Verb != walk.Get || e.Read.Object != edit.Edit.Object {
			return false
		}
		p := e.At
		for p != nil && !sameCall(p, callback) {
			p = p.Caller
		}
		return p != nil
	})
}
