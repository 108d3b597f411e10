package gaterequeue

import (
	"cmp"
	"fmt"

	"github.com/finalizerlint/finalizerlint/internal/library"
)

func message(function string, awaited wait, wiring verdict, deleting, resyncs bool, contract *library.Contract) string {
	harm := "so it stalls"
	switch {
	case wiring <= unreadable:
		harm = "so it stalls if that event is missed"
	case deleting:
		harm = "so the object stays terminating"
	}
	if wiring > unreadable && resyncs {
		harm += " until a resync or another event"
	}
	if awaited.unsaid && wiring > unreadable {
		return fmt.Sprintf("%s stops without a requeue when the %s is missing, and %s, so one that comes later does not wake it; %s",
			function, awaited.kindName(), cause(awaited, wiring), remedy(awaited, wiring)+contract.Requeue)
	}
	return fmt.Sprintf("%s waits for %s without a requeue, and %s, %s; %s", function, awaited, cause(awaited, wiring), harm, remedy(awaited, wiring)+contract.Requeue)
}

func (w wait) kindName() string { return cmp.Or(library.KindName(w.kind), "object") }

func (w wait) String() string {
	switch w.what {
	case existence:
		return "the " + w.kindName() + " to exist"
	case disappearance:
		return "the " + w.kindName() + " to go"
	case dataChange:
		return "the data of the " + w.kindName()
	case otherFinalizers:
		return "other finalizers to go"
	case ownFinalizer:
		return "the event of its own finalizer write"
	case outsideSystem:
		return "another system"
	default:
		return "the status of the " + w.kindName()
	}
}

func cause(awaited wait, wiring verdict) string {
	switch {
	case wiring == unwired:
		return "this package sets up no watch for it"
	case wiring <= unreadable:
		return "only a watch wakes it"
	case awaited.what == outsideSystem:
		return "no watch sees that system"
	case wiring == dropped:
		return "a predicate drops that event"
	}
	return "the controller does not watch " + awaited.kindName()
}

func remedy(awaited wait, wiring verdict) string {
	switch {
	case wiring <= unreadable:
		return "keep the watch, and "
	case awaited.what == ownFinalizer:
		return "go on after the write, or "
	case awaited.what == outsideSystem:
		return "watch a source of its events, or "
	case wiring == dropped:
		return "let the watch pass the event, or "
	}
	return "watch the " + awaited.kindName() + ", or "
}
