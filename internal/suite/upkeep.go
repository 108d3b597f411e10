package suite

import (
	"fmt"
	"strings"

	"github.com/finalizerlint/finalizerlint/internal/directive"
	"github.com/finalizerlint/finalizerlint/internal/rule"
)

// Directive is the name under which the ignore directives that no rule can claim are reported.
var Directive = &rule.Rule{
	Name: "directive",
	Doc:  "# directive\n\nAn ignore directive is malformed, gives no reason or names an unknown rule.\n\nWrite it as `" + directive.Form + "`.\n",
	Page: "docs/usage.md#ignoring-a-finding",
}

// Incomplete is the name under which what could not be judged is reported.
var Incomplete = &rule.Rule{
	Name: "incomplete",
	Doc: "# incomplete\n\nA site could not be judged.\n\nA function that is past the limits of the analysis is always reported. With `require-coverage`, so is each\n" +
		"finalizer edit, patch body, read of a Node or reconcile entry that a rule could not decide on. The message says why.\n\n" +
		"To accept a site, put `//" + directive.Tool + ":ignore incomplete reason` on it.\n",
	Page: "docs/usage.md#coverage",
}

// Find gives the rule with the name.
func Find(rules []*rule.Rule, name string) (*rule.Rule, error) {
	names := make([]string, len(rules))
	for i, r := range rules {
		if names[i] = r.Name; r.Name == name {
			return r, nil
		}
	}
	return nil, fmt.Errorf("unknown rule %q; the rules are %s", name, strings.Join(names, ", "))
}

// checkDirective reports a directive that is malformed, names an unknown rule or hides nothing.
func (s *suite) checkDirective(report *Report, d *directive.Directive, used map[use]bool) {
	if d.Err != nil {
		report.add(Directive.Name, d.Comment, fmt.Sprintf("%v; write %s", d.Err, directive.Form))
		return
	}
	for _, name := range d.Rules {
		switch _, err := Find(s.all, name); {
		case used[use{d, name}]:
		case name == Incomplete.Name:
			report.add(Directive.Name, d.Comment, "this directive accepts no unjudged site; remove it")
		case err != nil:
			report.add(Directive.Name, d.Comment, "the directive names an "+err.Error())
		default:
			report.add(name, d.Comment, fmt.Sprintf("this directive hides no %s finding; remove it", name))
		}
	}
}
