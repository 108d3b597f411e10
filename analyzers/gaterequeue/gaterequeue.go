// Package gaterequeue reports a reconcile that stops to wait for something that will not wake it.
package gaterequeue

import (
	_ "embed" // for the rule's page
	"fmt"

	"github.com/finalizerlint/finalizerlint/internal/model"
	"github.com/finalizerlint/finalizerlint/internal/rule"
)

//go:embed README.md
var doc string

// Rule is the rule, for a suite with options of its own.
var Rule = &rule.Rule{Name: "gaterequeue", Doc: doc, Check: check}

// Analyzer is the rule with the default options.
var Analyzer = rule.Default.Analyzer(Rule)

func check(pass *rule.Pass) {
	for _, gate := range pass.Model.Gates {
		harm := "so it stalls"
		switch {
		case gate.Wake <= model.Unreadable:
			harm = "so it stalls if that event is missed"
		case gate.Deleting:
			harm = "so the object stays terminating"
		}
		if gate.Kind == "" {
			gate.Kind = "object"
		}
		pass.Emit(gate.Site, fmt.Sprintf("%s waits for %s without a requeue, and %s, %s; %s", gate.Function, awaited(gate), cause(gate), harm, remedy(gate)))
	}
}

func awaited(gate model.Gate) string {
	switch gate.Awaited {
	case model.Existence:
		return "the " + gate.Kind + " to exist"
	case model.Disappearance:
		return "the " + gate.Kind + " to go"
	case model.DataChange:
		return "the data of the " + gate.Kind
	case model.OtherFinalizers:
		return "other finalizers to go"
	case model.OwnFinalizer:
		return "the event of its own finalizer write"
	case model.OutsideSystem:
		return "another system"
	default:
		return "the status of the " + gate.Kind
	}
}

func cause(gate model.Gate) string {
	switch {
	case gate.Wake == model.Unwired:
		return "this package sets up no watch for it"
	case gate.Wake <= model.Unreadable:
		return "only a watch wakes it"
	case gate.Awaited == model.OutsideSystem:
		return "no watch sees that system"
	case gate.Wake == model.Dropped:
		return "a predicate drops that event"
	}
	return "the controller does not watch " + gate.Kind
}

func remedy(gate model.Gate) string {
	switch {
	case gate.Wake <= model.Unreadable:
		return "keep the watch and add RequeueAfter"
	case gate.Awaited == model.OwnFinalizer:
		return "go on after the write, or return RequeueAfter"
	case gate.Awaited == model.OutsideSystem:
		return "watch a source of its events, or return RequeueAfter"
	case gate.Wake == model.Dropped:
		return "let the watch pass the event, or return RequeueAfter"
	}
	return "watch the " + gate.Kind + ", or return RequeueAfter"
}
