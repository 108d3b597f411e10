// Package analyzers is the list of finalizerlint's rules.
package analyzers

import (
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/finalizerlint/finalizerlint/analyzers/cachededit"
	"github.com/finalizerlint/finalizerlint/analyzers/cleanupnotfound"
	"github.com/finalizerlint/finalizerlint/analyzers/deletiondenied"
	"github.com/finalizerlint/finalizerlint/analyzers/deletionfallthrough"
	"github.com/finalizerlint/finalizerlint/analyzers/deletionfiltered"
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
	"github.com/finalizerlint/finalizerlint/internal/suite"
)

// Rules are the classes of bug, all on by default.
var Rules = []*rule.Rule{
	cachededit.Rule,
	cleanupnotfound.Rule,
	deletiondenied.Rule,
	deletionfallthrough.Rule,
	deletionfiltered.Rule,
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
type Options = suite.Options

// Settings are what the plugin's settings and the settings file share.
type Settings struct {
	// Enable, if not empty, lists the only rules to run. Disable lists rules not to run.
	Enable     []string `json:"enable"      yaml:"enable"`
	Disable    []string `json:"disable"     yaml:"disable"`
	Strict     bool     `json:"strict"      yaml:"strict"`
	FirstParty []string `json:"first-party" yaml:"first-party"`
	// Severity is the least that is reported: "error", or by default "warning".
	Severity string `json:"severity" yaml:"severity"`
	// RequireCoverage makes a site that could not be judged fail the run.
	RequireCoverage bool `json:"require-coverage" yaml:"require-coverage"`
}

// Rules gives the rules that the settings turn on, or says what is wrong with the settings.
func (s Settings) Rules() ([]*rule.Rule, error) {
	if _, err := rule.ParseSeverity(s.Severity); err != nil {
		return nil, err
	}
	for _, name := range slices.Concat(s.Enable, s.Disable) {
		if _, err := suite.Find(Rules, name); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(slices.Clone(Rules), func(r *rule.Rule) bool {
		return len(s.Enable) > 0 && !slices.Contains(s.Enable, r.Name) || slices.Contains(s.Disable, r.Name)
	}), nil
}

// Options gives the options that the settings stand for.
func (s Settings) Options() *Options {
	options := &Options{ErrorsOnly: s.Severity == rule.Error.String(), RequireCoverage: s.RequireCoverage}
	options.FirstParty, options.Strict = s.FirstParty, s.Strict
	return options
}

// New gives the analyzers of the rules, and those that report faulty directives and what could not be judged.
func New(rules []*rule.Rule, options *Options) []*analysis.Analyzer {
	return suite.New(Rules, rules, options)
}
