package walk

import (
	"cmp"
	"slices"
	"strings"

	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/patchbody"
)

// The media types of patches.
const (
	mergePatchType     = "application/merge-patch+json"
	strategicPatchType = "application/strategic-merge-patch+json"
	jsonPatchType      = "application/json-patch+json"
)

func (w *walker) patchCall(c *call) []outcome {
	s, first := c.state, c.arg(0)
	switch c.meaning {
	case library.MergeFrom:
		return yield(s, w.newPatch(c, MergeDiff, w.asObject(s, first), nil, w.locks(c.arg(1))))
	case library.StrategicMergeFrom:
		return yield(s, w.newPatch(c, StrategicDiff, w.asObject(s, first), nil, w.locks(c.arg(1))))
	case library.RawPatch:
		return yield(s, w.newPatch(c, RawBody, c.arg(1), first, No))
	case library.NewPatchHelper:
		return yield(s, w.newPatch(c, PatchHelper, w.snapshot(s, w.asObject(s, first), c.node.Site), nil, No), w.null)
	case library.PatchType:
		if first.kind == patch && first.style != RawBody {
			media := map[Style]string{MergeDiff: mergePatchType, StrategicDiff: strategicPatchType}[first.style]
			return yield(s, w.constant(media, library.String))
		}
	case library.PatchData:
		if first.kind == patch && first.style != RawBody {
			site := c.node.Site
			return yield(s, w.diff(w.snapshot(s, first.x, site), w.snapshot(s, w.asObject(s, c.arg(1)), site), first.lock, first.at), w.null)
		}
	case library.MergeDiff:
		if first.kind == snapshot && c.arg(1).kind == snapshot {
			return yield(s, w.diff(first, c.arg(1), No, w.place(c.node.Site)), w.null)
		}
	case library.Marshal:
		return w.marshal(c)
	case library.Appendf:
		if c.args = c.args[1:]; len(first.elems) == 0 && (first.kind == null || first.kind == literal) {
			return yield(s, w.sprintf(c))
		}
	default:
		return yield(s, w.sprintf(c))
	}
	w.handOver(s, c.args, w.place(c.node.Site))
	return yield(s)
}

func (w *walker) newPatch(c *call, style Style, x, y *Value, lock Answer) *Value {
	v, made := w.intern(valueKey{kind: patch, text: string(rune(lock)), node: c.node, frame: w.frame, x: x, y: y}, library.Interface)
	if made {
		v.style, v.lock, v.at, v.weight = style, lock, w.place(c.node.Site), identityWeight(v)
		if x.kind == snapshot {
			v.weight = major(mix(uint64(c.node.Site), x.weight)) //nolint:gosec // Sites are not negative.
		}
	}
	return v
}

// locks says whether the options of a merge patch include the optimistic lock.
func (w *walker) locks(options *Value) Answer {
	switch {
	case slices.ContainsFunc(options.elems, func(option *Value) bool { return option.named == library.LockType }):
		return Yes
	case options.kind == null || options.kind == literal && !options.open && len(options.elems) == 0:
		return No
	}
	return Maybe
}

// snapshot records an object's state as it is marshalled: its list, and in entries the rest of trackedFields.
func (w *walker) snapshot(s *state, object *Value, site int32) *Value {
	v := w.fresh(snapshot, library.Slice)
	v.x, v.y, v.at = object, w.finalizers(s, object), object.at
	if v.at == nil || object.kind == literal {
		v.at = w.place(site)
	}
	for _, name := range trackedFields[1:] {
		part := s.load(w.part(object, name))
		if part == nil {
			part = w.no
		}
		v.entries = append(v.entries, entry{&otherNode, part})
	}
	v.weight = major(mix(identityWeight(object), v.y.weight))
	return v
}

func (w *walker) diff(before, after *Value, lock Answer, at *Place) *Value {
	v := w.fresh(diff, library.Slice)
	v.x, v.y, v.lock, v.at, v.weight = before, after, lock, at, major(mix(before.weight, after.weight))
	v.from = FromFinalizers // a test of its text may be a test of whether they changed
	return v
}

// describeDiff fills in what a diff sends and what it leaves out.
func (w *walker) describeDiff(s *state, write *Write, d *Value) {
	before, after := d.x, d.y
	const version, dirty, dirtyStatus, refreshed = 0, 1, 2, 3
	differs := func(part int) bool { return before.entries[part].value != after.entries[part].value }
	write.Lock, write.Made, write.Base = d.lock, d.at, before.at
	write.Mixed, write.MixedStatus = differs(dirty), differs(dirtyStatus)
	write.Rewritten = differs(refreshed) || before.entries[refreshed].value != cmp.Or(s.load(w.part(after.x.self(), latestField)), w.no)
	if before.x.built || differs(version) {
		write.Lock = Yes // the resourceVersion is in the diff
	}

	old := editsIn(before.y)
	inBase := func(edit *Event) bool {
		return slices.ContainsFunc(old, func(other *Event) bool { return other.At == edit.At })
	}
	for _, edit := range editsIn(after.y) {
		if inBase(edit) {
			write.Loses = append(write.Loses, edit)
		} else {
			write.Saves = append(write.Saves, edit)
		}
	}
	switch {
	case endsWiped(before.y) && endsWiped(after.y):
		write.Saves, write.Loses = nil, nil // both were cleared, to keep the list out of the diff
	case len(write.Loses) > 0 && len(old) > len(write.Loses):
		// The base was edited back, so the diff holds the change after all.
		write.Saves, write.Loses, write.Style = slices.Concat(write.Saves, old), nil, Unreadable
	case before.x == after.x && d.style != PatchHelper && before.at == after.at:
		write.Loss = BaseNotCopied
	case len(write.Loses) > 0:
		write.Loss = BaseCopiedLate
	case len(write.Saves) == 0:
		write.Loses, write.Loss = old, BaseEdited
	}
}

func endsWiped(l *Value) bool { return len(l.steps) > 0 && l.steps[len(l.steps)-1].op == Wipe }

func (w *walker) sendPatch(c *call) []outcome {
	s, site := c.state, c.node.Site
	write := &Write{Verb: Patch, Status: c.meaning == library.StatusPatch || c.arg(0).kind == statusClient}
	var object, media, data *Value
	switch p := c.arg(3); {
	case c.meaning == library.TypedPatch:
		media, data = c.arg(3), c.arg(4)
		write.Status = slices.ContainsFunc(c.arg(6).elems, func(sub *Value) bool { return sub.text != "" })
		if object = w.bearer(c.arg(2), c.kind); data.kind == diff {
			object = data.y.x
		} else if object != nil {
			object = c.arg(2).x
		}
	case c.meaning == library.HelperPatch:
		object, write.Style = w.asObject(s, c.arg(2)), PatchHelper
		if helper := c.arg(0); helper.kind == patch {
			data = w.diff(helper.x, w.snapshot(s, object, site), No, helper.at)
			data.style = PatchHelper
		}
	case p.kind == patch && p.style == RawBody:
		object, media, data = w.asObject(s, c.arg(2)), p.y, p.x
	case p.kind == patch:
		object, write.Style = w.asObject(s, c.arg(2)), p.style
		data = w.diff(w.snapshot(s, p.x, site), w.snapshot(s, object, site), p.lock, p.at)
	default:
		object = w.asObject(s, c.arg(2))
	}

	switch {
	case data != nil && data.kind == diff:
		if media != nil {
			write.Style = map[string]Style{mergePatchType: MergeDiff, strategicPatchType: StrategicDiff}[media.text]
		}
		w.describeDiff(s, write, data)
	case media != nil && w.describeBody(s, write, media, data, object):
	case object != nil:
		write.Saves, write.Mixed, write.Lock = editsIn(w.finalizers(s, object)), true, No
	default:
		write.Saves, write.Mixed = w.allEdits(s), true
	}
	return w.sendBy(c, write, object)
}

func (w *walker) allEdits(s *state) []*Event {
	var edits []*Event
	for _, e := range s.heap {
		if e.value.kind == list {
			edits = append(edits, editsIn(e.value)...)
		}
	}
	return edits
}

// describeBody fills in what a raw patch says, if its type and text can be read.
func (w *walker) describeBody(s *state, write *Write, media, data, object *Value) bool {
	if data.kind != constant && data.kind != template {
		return false
	}
	if data.node != nil {
		write.Text = data.text
	}
	body, ok := patchbody.Parse(data.text)
	if !ok || !slices.Contains([]string{mergePatchType, strategicPatchType, jsonPatchType}, media.text) {
		return false
	}
	write.Style, write.Body, write.Made, write.Mixed = RawBody, body, data.at, true
	if media.text == strategicPatchType {
		write.Style = RawStrategic
	}
	write.Lock = answer(body.Versioned || body.Tested)
	for _, l := range data.elems {
		write.Saves = append(write.Saves, editsIn(l)...)
	}
	if len(write.Saves) == 0 && object != nil && (body.Effect != patchbody.None || strings.Contains(data.text, patchbody.Hole)) {
		write.Saves = editsIn(w.finalizers(s, object))
	}
	foundEmpty := func(f fact) bool {
		return f.holds && (f.test.kind == empty || f.test.kind == zero && f.test.x.class == library.Slice && f.test.x.from == FromParam)
	}
	if body.Effect.Wipes() && slices.ContainsFunc(s.facts, foundEmpty) {
		write.Body.Effect = patchbody.Resends // the list is known to hold nothing else
	}
	return true
}

// handOver records that objects with unsaved edits, and patches, go to code out of view.
func (w *walker) handOver(s *state, values []*Value, at *Place) {
	var edits []*Event
	for _, v := range values {
		w.eachHeld(s, v, func(held *Value) {
			switch {
			case held.kind == list:
				edits = append(edits, editsIn(held)...)
			case held.kind == snapshot:
				edits = append(edits, editsIn(held.y)...)
			case held.kind == diff:
				edits = append(edits, editsIn(held.y.y)...)
			case held.class == library.Object && !held.built:
				if l := s.load(w.part(held, finalizersField)); l != nil {
					edits = append(edits, editsIn(l)...)
				}
			}
		})
		w.handOverBody(s, v, at)
	}
	if len(edits) > 0 {
		w.emit(s, &Event{At: at, Write: &Write{Verb: Handover, Saves: edits}})
	}
}

func (w *walker) handOverBody(s *state, v *Value, at *Place) {
	write := &Write{Verb: Handover}
	media := w.constant(mergePatchType, library.String)
	switch {
	case v.kind == patch && v.style == RawBody:
		media, v = v.y, v.x
	case v.kind == literal && v.weight != 0 && !v.isObject():
		if v = w.render(s, v, v.at); v == nil {
			return
		}
	case v.at == nil:
		return
	}
	// The type of a merge patch that is sent out of view is not known, and only null means the same in all.
	if w.describeBody(s, write, media, v, nil) && (write.Body.Operations && write.Body.Effect != patchbody.None || write.Body.Effect == patchbody.Nullifies) {
		w.emit(s, &Event{At: at, Write: write})
	}
}
