package graph

import (
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/ir"
)

// Frame is a function together with the calls that led to it. Two entries by the same calls share one.
type Frame struct {
	Func *ir.Func
	// Caller is the call of Func. It is the zero Place in the root.
	Caller Place
	// Definer is where Func was written, if it is a function literal.
	Definer Place
	// Tail is true if the root returns just what Func does.
	Tail bool
}

// Place is a piece of syntax in a frame. The zero Place is nowhere.
type Place struct {
	*Frame
	// Syntax indexes the syntax table of the function's package; 0 is none.
	Syntax int32
}

// Valid reports whether p is somewhere.
func (p Place) Valid() bool { return p.Frame != nil }

// Chain lists the places from the root down to p. A function literal counts
// as running where it was written, as that is where its author put it.
func (p Place) Chain() []Place {
	var places []Place
	for ; p.Valid(); p = p.outer() {
		places = append(places, p)
	}
	slices.Reverse(places)
	return places
}

// outer gives the call during which p runs. For a function literal that is, if there
// is one, the call that was made by the function that wrote the literal.
func (p Place) outer() Place {
	if p.Definer.Valid() {
		for call := p.Caller; call.Valid(); call = call.Caller {
			if call.Frame == p.Definer.Frame {
				return call
			}
		}
	}
	return p.Caller
}

// Within reports whether p lies in the frame, or in a call that the frame makes.
func (p Place) Within(frame *Frame) bool {
	for p.Valid() && p.Frame != frame {
		p = p.Caller
	}
	return p.Valid()
}

// Meet gives the places that lead to a and to b in the innermost frame that holds both.
func Meet(a, b Place) (towardsA, towardsB Place) {
	as, bs := a.Chain(), b.Chain()
	i := 0
	for i+1 < len(as) && i+1 < len(bs) && as[i] == bs[i] && as[i+1].Frame == bs[i+1].Frame {
		i++
	}
	return as[i], bs[i]
}
