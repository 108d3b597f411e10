// Package analyzers is the list of finalizerlint's rules.
package analyzers

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/finalizerlint/finalizerlint/analyzers/cleanupnotfound"
	"github.com/finalizerlint/finalizerlint/analyzers/deletionfallthrough"
	"github.com/finalizerlint/finalizerlint/analyzers/exitbeforedeletion"
	"github.com/finalizerlint/finalizerlint/analyzers/finalizerguard"
	"github.com/finalizerlint/finalizerlint/analyzers/finalizermismatch"
	"github.com/finalizerlint/finalizerlint/analyzers/finalizerwipe"
	"github.com/finalizerlint/finalizerlint/analyzers/gaterequeue"
	"github.com/finalizerlint/finalizerlint/analyzers/lostrequeue"
	"github.com/finalizerlint/finalizerlint/analyzers/nodenotfound"
	"github.com/finalizerlint/finalizerlint/analyzers/requestnotfound"
	"github.com/finalizerlint/finalizerlint/analyzers/unconditionalwrite"
	"github.com/finalizerlint/finalizerlint/analyzers/unlockedpatch"
	"github.com/finalizerlint/finalizerlint/analyzers/unsavedfinalizer"
	"github.com/finalizerlint/finalizerlint/internal/rule"
)

// Rules are the classes of bug, all on by default.
var Rules = []*rule.Rule{
	cleanupnotfound.Rule,
	deletionfallthrough.Rule,
	exitbeforedeletion.Rule,
	finalizerguard.Rule,
	finalizermismatch.Rule,
	finalizerwipe.Rule,
	gaterequeue.Rule,
	lostrequeue.Rule,
	nodenotfound.Rule,
	requestnotfound.Rule,
	unconditionalwrite.Rule,
	unlockedpatch.Rule,
	unsavedfinalizer.Rule,
}

// Options configure all the analyzers of one call of [New].
type Options = rule.Options

// Settings are what the plugin's settings and the settings file share.
type Settings struct {
	// Enable, if not empty, lists the only rules to run. Disable lists rules not to run.
	Enable     []string `json:"enable"      yaml:"enable"`
	Disable    []string `json:"disable"     yaml:"disable"`
	Strict     bool     `json:"strict"      yaml:"strict"`
	FirstParty []string `json:"first-party" yaml:"first-party"`
}

// Find gives the rule with the name.
func Find(name string) (*rule.Rule, error) {
	names := make([]string, len(Rules))
	for i, r := range Rules {
		if names[i] = r.Name; r.Name == name {
			return r, nil
		}
	}
	return nil, fmt.Errorf("unknown rule %q; the rules are %s", name, strings.Join(names, ", "))
}

// Rules gives the rules that the settings turn on.
func (s Settings) Rules() ([]*rule.Rule, error) {
	for _, name := range slices.Concat(s.Enable, s.Disable) {
		if _, err := Find(name); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(slices.Clone(Rules), func(r *rule.Rule) bool {
		return len(s.Enable) > 0 && !slices.Contains(s.Enable, r.Name) || slices.Contains(s.Disable, r.Name)
	}), nil
}

// New gives the analyzers of the rules, and those of [Directive] and [Incomplete].
func New(rules []*rule.Rule, options *Options) []*analysis.Analyzer {
	suite := rule.NewSuite(options)
	var list []*analysis.Analyzer
	for _, r := range slices.Concat(rules, []*rule.Rule{Directive, Incomplete}) {
		list = append(list, suite.Analyzer(r))
	}
	return list
}
