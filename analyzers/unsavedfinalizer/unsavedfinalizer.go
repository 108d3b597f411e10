// Package unsavedfinalizer reports a finalizer edit that never reaches the server.
package unsavedfinalizer

import (
	_ "embed" // for the rule's page
	"fmt"

	"github.com/finalizerlint/finalizerlint/internal/rewrite"
	"github.com/finalizerlint/finalizerlint/internal/rule"
	"github.com/finalizerlint/finalizerlint/internal/walk"
)

//go:embed README.md
var doc string

// Rule is the rule, for a suite with options of its own.
var Rule = &rule.Rule{Name: "unsavedfinalizer", Doc: doc, Check: check}

// Analyzer is the rule with the default options.
var Analyzer = rule.Default.Analyzer(Rule)

var reasons = map[walk.Loss]string{
	0:                      "no write of this copy follows; send it with Update or a locked patch",
	walk.BaseNotCopied:     "the patch's base is the object itself; take a DeepCopy before the edit",
	walk.BaseCopiedLate:    "the patch's base is copied after the edit; copy it before",
	walk.BaseEdited:        "it is made on the patch's base; edit the object that is patched",
	walk.StatusOnly:        "a status write ignores it and overwrites the object; send it with Update or a locked patch first",
	walk.StrategicOnCustom: "a custom resource refuses strategic merge patches; use a locked merge patch",
}

func check(pass *rule.Pass) {
	for _, defect := range pass.Model.UnsavedEdits {
		reason := reasons[defect.Loss]
		if defect.Reread {
			reason = "a Get overwrites the object first; edit after the Get"
		}
		message := fmt.Sprintf("the edit of %s on %s in %s is never saved: %s", defect.Finalizer, defect.Object, defect.Function, reason)
		pass.Emit(defect.Site, message, rewrite.CopyFirst(pass, defect)...)
	}
}
