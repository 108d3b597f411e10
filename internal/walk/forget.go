package walk

import "slices"

// forget drops what is known of the values that were born in the call now
// ending and that nothing outside it can reach, so that they keep no paths apart.
func (w *walker) forget(s *state, results []*Value) {
	birth := w.frame.birth
	if !slices.ContainsFunc(s.heap, func(e stored) bool { return e.place.birth >= birth }) &&
		!slices.ContainsFunc(s.facts, func(f fact) bool { return f.test.birth >= birth }) {
		return
	}
	w.sweeps++
	sw := sweep{birth: birth, number: w.sweeps}
	for _, v := range results {
		sw.keep(v)
	}
	for again := true; again; {
		before := sw.kept
		for _, e := range s.heap {
			if sw.reaches(e.place) {
				sw.keep(e.value)
			}
		}
		again = sw.kept > before
	}
	s.heap = without(s.heap, func(e stored) bool { return !sw.reaches(e.place) })
	s.facts = without(s.facts, func(f fact) bool {
		return f.test.birth >= birth && (f.test.kind < deleting || !sw.reaches(f.test.x))
	})
}

// sweep marks the young values that live on.
type sweep struct {
	birth, number int32
	kept          int
	// frames are those whose variables a surviving closure shares.
	frames []*frame
}

func (sw *sweep) keep(v *Value) {
	if v == nil || v.birth < sw.birth || v.swept == sw.number {
		return
	}
	v.swept = sw.number
	sw.kept++
	for _, part := range [...]*Value{v.x, v.y, v.identity} {
		sw.keep(part)
	}
	for _, e := range v.entries {
		sw.keep(e.value)
	}
	for _, e := range v.elems {
		sw.keep(e)
	}
	for f := v.frame; f != nil && v.kind == function; f = f.outer {
		sw.frames = append(sw.frames, f)
	}
}

func (sw *sweep) reaches(place *Value) bool {
	for place.birth >= sw.birth && place.swept != sw.number {
		if place.kind != field && place.kind != list {
			return place.kind == cell && slices.Contains(sw.frames, place.frame)
		}
		place = place.x
	}
	return true
}
