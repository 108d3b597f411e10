package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/finalizerlint/finalizerlint/analyzers"
	"github.com/finalizerlint/finalizerlint/internal/command/config"
	"github.com/finalizerlint/finalizerlint/internal/command/driver"
	"github.com/finalizerlint/finalizerlint/internal/command/load"
	"github.com/finalizerlint/finalizerlint/internal/command/modules"
	"github.com/finalizerlint/finalizerlint/internal/command/output"
	"github.com/finalizerlint/finalizerlint/internal/rule"
)

// target is some packages of one module, and the settings that hold there.
type target struct {
	load.Config
	settings *config.File
	rules    []*rule.Rule
	options  *analyzers.Options
}

func analyseAll(ctx context.Context, targets []target, overlay map[string][]byte) *driver.Result {
	all := driver.NewResult()
	for _, t := range targets {
		t.Overlay = overlay
		result := driver.Run(ctx, t.Config, t.settings.FirstParty, analyzers.New(t.rules, t.options))
		result.Drop(t.settings.Excludes)
		all.Add(result)
	}
	all.FoldByCause()
	return all
}

// choosesModules reports whether the command finds the modules to lint, in place of following the patterns.
func (a *arguments) choosesModules() bool { return a.allModules || a.changed && a.isWholeModule() }

// targets gives what the arguments ask to be linted.
func (s *invocation) targets(ctx context.Context) ([]target, error) {
	dirs := []string{s.dir}
	if s.choosesModules() {
		var err error
		if dirs, err = s.chosenModules(); err != nil {
			return nil, err
		}
	}
	targets := make([]target, len(dirs))
	for i, dir := range dirs {
		t := &targets[i]
		if err := s.configure(t, dir); err != nil {
			return nil, err
		}
		if err := checkFirstParty(ctx, t, dirs); err != nil {
			return nil, err
		}
		if t.MayMatchNothing = s.choosesModules(); t.MayMatchNothing && !isMain(ctx, dir) {
			t.Env = []string{"GOWORK=off"} // a workspace round it does not use it
		}
	}
	return targets, nil
}

func isMain(ctx context.Context, dir string) bool {
	module := output.Resolved(modules.Around(dir))
	return slices.ContainsFunc(modules.Main(ctx, dir), func(main string) bool { return output.Resolved(main) == module })
}

func (s *invocation) chosenModules() ([]string, error) {
	settings, err := s.settings(s.dir)
	if err != nil {
		return nil, err
	}
	dirs, err := modules.Below(s.dir, settings.Excludes)
	if err != nil {
		return nil, fmt.Errorf("looking for modules: %w; a folder can be left out with the exclude setting", err)
	}
	if modules.Around(s.dir) != "" {
		dirs = slices.Insert(dirs, 0, s.dir)
	}
	if len(dirs) == 0 {
		return nil, fmt.Errorf("there is no go.mod in, above or below %s", s.dir)
	}
	if s.allModules {
		return dirs, nil
	}
	changed := map[string]bool{}
	for _, file := range s.files {
		if file, err = filepath.Abs(file); err != nil {
			return nil, err
		}
		changed[output.Resolved(modules.Around(filepath.Dir(file)))] = true
	}
	return slices.DeleteFunc(dirs, func(dir string) bool { return len(s.files) > 0 && !changed[output.Resolved(modules.Around(dir))] }), nil
}

func (s *invocation) configure(t *target, dir string) (err error) {
	if t.settings, err = s.settings(dir); err != nil {
		return err
	}
	if t.rules, err = t.settings.Rules(); err != nil {
		return err
	}
	if len(t.rules) == 0 {
		return errors.New("every rule is turned off")
	}
	// The command lists what is unjudged itself, and not as findings.
	t.options = t.settings.Options()
	t.options.RequireCoverage, t.options.Debug = false, s.debug
	t.Config = load.Config{Dir: dir, Patterns: s.patterns, Tags: s.tags, Excludes: t.settings.Excludes, Listings: load.Listings{}, Progress: io.Discard}
	if isTerminal(s.stderr) {
		t.Progress = s.stderr
	}
	return nil
}

// checkFirstParty refuses a name that is of no use to any module that shares the setting.
func checkFirstParty(ctx context.Context, t *target, linted []string) error {
	unknown := slices.DeleteFunc(slices.Clone(t.settings.FirstParty), func(path string) bool { return path == "" })
	if len(unknown) == 0 {
		return nil
	}
	dropKnown := func(dirs []string) {
		for _, dir := range dirs {
			known := modules.Known(modules.Around(dir))
			unknown = slices.DeleteFunc(unknown, func(path string) bool { return slices.Contains(known, path) })
		}
	}
	if dropKnown(linted); len(unknown) > 0 {
		dropKnown(modules.Main(ctx, t.Dir))
	}
	if root := t.settings.Dir; len(unknown) > 0 && root != "" {
		below, _ := modules.Below(root, t.settings.Excludes) // what cannot be read does not count
		dropKnown(append(below, root))
	}
	if len(unknown) > 0 {
		return fmt.Errorf("first-party: no go.mod here requires a module %q", unknown[0])
	}
	return nil
}

// leftOut gives the folders of the modules that a pattern such as ./... stops at.
func (s *invocation) leftOut(targets []target) []string {
	if s.choosesModules() {
		return nil
	}
	var dirs []string
	for _, pattern := range s.patterns {
		if root, ok := modules.Tree(pattern); ok {
			below, _ := modules.Below(s.path(root), targets[0].settings.Excludes) // the go command reports a folder that it cannot read
			dirs = append(dirs, below...)
		}
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

// mention names the modules of which no file was linted.
func (s *invocation) mention(dirs []string, linted map[string]bool) {
	if len(dirs) == 0 {
		return
	}
	seen := map[string]bool{}
	for folder := range byFolder(linted) {
		seen[modules.Around(folder)] = true
	}
	var names []string
	for _, dir := range dirs {
		if !seen[dir] {
			names = append(names, output.Relative(s.dir, dir))
		}
	}
	if len(names) > 0 {
		fmt.Fprintf(s.stderr, "finalizerlint: not linted, as they are modules of their own: %s; use -all-modules, or -C for one\n", strings.Join(names, ", "))
	}
}

// noModule explains a run that linted nothing because it began outside any module.
func (s *invocation) noModule(linted map[string]bool) []load.Problem {
	if len(linted) > 0 || s.choosesModules() || modules.Around(s.dir) != "" {
		return nil
	}
	return []load.Problem{{Message: "there is no go.mod in " + s.dir + " or above it"}}
}
