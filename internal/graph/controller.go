package graph

import (
	"cmp"
	"strings"

	"github.com/finalizerlint/finalizerlint/internal/library"
)

// Setup is what a function sets up.
type Setup struct {
	Controllers []*Controller
	// Loose are the watches that feed a queue whose worker the walk did not see.
	Loose []Watch
	// EventHandlers are the IDs of the functions that informers call.
	EventHandlers []string
	// Lost are the places where something is made an entry, but the walk cannot say which function.
	Lost []*Doubt
}

// Controller is one controller that the code sets up.
type Controller struct {
	// Reconcilers are the IDs of the functions that it may call: wrappers, and what they wrap.
	Reconcilers []string
	// Contract is theirs, if their shape does not say that they are entries.
	Contract *library.Contract
	Watches  []Watch
	// Open is true if other wiring in the package can feed its queue.
	Open bool
	// Shared is true if it is given its queue, which whoever made that may feed too.
	Shared bool
	// Unreadable is true if there may be more watches.
	Unreadable bool
	At         Place
}

// Watch is one source of a controller's events.
type Watch struct {
	// Kind is "" if it is not known. That of a Primary watch is then the reconciled kind.
	Kind string
	// Primary is true if an object's event queues that object itself.
	Primary bool
	// Periodic is true for a source that runs on a timer. It has no Kind.
	Periodic bool
	// Wakes is, for a loose watch, the kind of the controllers that it feeds. It is "" if that may be any.
	Wakes string
	Filter
	At Place
}

// Filter is what some predicates do together.
type Filter struct {
	Drops Drops
	// By is the one that drops DeletionUpdate.
	By Place
}

// And gives the filter that passes only what both pass.
func (f Filter) And(other Filter) Filter {
	if f.Drops&DeletionUpdate == 0 {
		f.By = other.By
	}
	return Filter{f.Drops | other.Drops, f.By}
}

// Drops are the events that a predicate is certain to drop.
type Drops uint8

// The events.
const (
	Creation       Drops = 1 << iota
	QuietUpdate          // changes only the status or the finalizers
	DeletionUpdate       // sets the deletion timestamp
	Removal

	AllEvents = Removal<<1 - 1
)

func (d Drops) String() string {
	var names []string
	for i, name := range []string{"creation", "quiet update", "start of deletion", "removal"} {
		if d&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return cmp.Or(strings.Join(names, ", "), "nothing")
}
