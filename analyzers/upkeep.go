package analyzers

import (
	"fmt"

	"github.com/finalizerlint/finalizerlint/internal/directive"
	"github.com/finalizerlint/finalizerlint/internal/model"
	"github.com/finalizerlint/finalizerlint/internal/rule"
)

// Directive reports the ignore directives that no rule can claim.
var Directive = &rule.Rule{
	Name: "directive",
	Doc:  "# directive\n\nAn ignore directive is malformed, gives no reason or names an unknown rule.\n\nWrite it as `" + directive.Form + "`.\n",
	Page: "docs/usage.md#ignoring-a-finding",
	Check: func(pass *rule.Pass) {
		for _, d := range pass.Directives {
			site := model.Site{Node: d.Comment}
			if d.Err != nil {
				pass.Emit(site, fmt.Sprintf("%v; write %s", d.Err, directive.Form))
				continue
			}
			for _, name := range d.Rules {
				if _, err := Find(name); err != nil {
					pass.Emit(site, "the directive names an "+err.Error())
				}
			}
		}
	},
}

// Incomplete reports the functions that were too large to analyse.
var Incomplete = &rule.Rule{
	Name: "incomplete",
	Doc:  "# incomplete\n\nA function is past the limits of the analysis.\n",
	Page: "docs/architecture.md#limits",
	Check: func(pass *rule.Pass) {
		for _, skipped := range pass.Model.Skipped {
			pass.Emit(model.Site{Node: skipped.Node}, skipped.Reason)
		}
	},
}
