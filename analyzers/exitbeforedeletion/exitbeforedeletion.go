// Package exitbeforedeletion reports an exit above the deletion branch that leaves a finalizer on.
package exitbeforedeletion

import (
	_ "embed" // for the rule's page
	"fmt"

	"github.com/finalizerlint/finalizerlint/internal/model"
	"github.com/finalizerlint/finalizerlint/internal/rule"
)

//go:embed README.md
var doc string

// Rule is the rule, for a suite with options of its own.
var Rule = &rule.Rule{Name: "exitbeforedeletion", Doc: doc, Check: check}

// Analyzer is the rule with the default options.
var Analyzer = rule.Default.Analyzer(Rule)

var causes = map[model.ExitCause]string{
	model.SkipFlag:         "is marked to be skipped",
	model.FailedValidation: "fails validation",
	model.TerminalError:    "gives a terminal error",
	model.NoOwner:          "has no owner",
}

func check(pass *rule.Pass) {
	for _, exit := range pass.Model.EarlyExits {
		pass.Emit(exit.Site, fmt.Sprintf(
			"%s stops here with no retry when %s %s, even if it is being deleted, so its finalizer stays; handle deletion first",
			exit.Function, exit.Object, causes[exit.Cause]))
	}
}
