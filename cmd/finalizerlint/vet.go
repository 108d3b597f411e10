package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"go/build"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/finalizerlint/finalizerlint/analyzers"
	"github.com/finalizerlint/finalizerlint/internal/rule"
)

func isVetProtocol(args []string) bool {
	return slices.Equal(args, []string{"-flags"}) || slices.Equal(args, []string{"-V=full"}) ||
		len(args) > 0 && strings.HasSuffix(args[len(args)-1], ".cfg") && !strings.HasPrefix(args[len(args)-1], "-")
}

// isEnabledInVet reads the flags by which go vet chooses analyzers: any that is set to true turns off all that are not.
func isEnabledInVet(name string) bool {
	chosen := map[string]bool{}
	flag.Visit(func(f *flag.Flag) {
		if hasRule(analyzers.Rules, f.Name) {
			chosen[f.Name] = f.Value.String() == "true"
		}
	})
	if on, set := chosen[name]; set {
		return on
	}
	return !slices.Contains(slices.Collect(maps.Values(chosen)), true)
}

func vet() {
	options := &analyzers.Options{NameRules: true, Enabled: isEnabledInVet}
	flag.BoolVar(&options.RequireCoverage, "require-coverage", false, requireUsage)
	flag.BoolVar(&options.Strict, "strict", false, strictUsage)
	flag.Func("severity", severityUsage, func(name string) error {
		least, err := rule.ParseSeverity(name)
		options.ErrorsOnly = least == rule.Error
		return err
	})
	flag.Func("first-party", firstPartyUsage, commaList(&options.FirstParty))
	if last := &os.Args[len(os.Args)-1]; strings.HasSuffix(*last, ".cfg") && strings.HasPrefix(os.Getenv("GOVERSION"), "go1.26") {
		var err error
		if *last, err = avoidFaultyCache(*last); err != nil {
			fmt.Fprintln(os.Stderr, "finalizerlint:", err)
			os.Exit(failed)
		}
	}
	unitchecker.Main(analyzers.New(analyzers.Rules, options)...)
}

// avoidFaultyCache gives the configuration to use in place of the one that go vet has written.
//
// Go 1.26 caches a run on a mere dependency, which reports nothing, under the key of a run that should report. It caches only
// what it can read, so the facts of such a run are put inside a folder at the path where it expects a file. The runs that
// import those facts do the same, as their keys would not change with them.
func avoidFaultyCache(name string) (string, error) {
	var cfg unitchecker.Config
	text, err := os.ReadFile(name) //nolint:gosec // The go command named it.
	if err == nil {
		err = json.Unmarshal(text, &cfg)
	}
	if err != nil || cfg.ModulePath == "" {
		return name, err
	}
	const inside = "facts"
	avoid := cfg.VetxOnly && cfg.ModuleVersion == "" && !hasOwnTests(cfg.Dir)
	for path, facts := range cfg.PackageVetx {
		if info, err := os.Stat(facts); err == nil && info.IsDir() {
			avoid, cfg.PackageVetx[path] = true, filepath.Join(facts, inside)
		}
	}
	if !avoid {
		return name, nil
	}
	if err := os.Mkdir(cfg.VetxOutput, 0o700); err != nil {
		return "", err
	}
	name, cfg.VetxOutput = filepath.Join(cfg.VetxOutput, filepath.Base(name)), filepath.Join(cfg.VetxOutput, inside)
	if text, err = json.Marshal(cfg); err != nil {
		return "", err
	}
	return name, os.WriteFile(name, text, 0o600)
}

// hasOwnTests reports whether go vet adds test files to the package when it is named, which gives that run another key.
// Where build tags have a say, it does not know.
func hasOwnTests(dir string) bool {
	pkg, _ := build.ImportDir(dir, 0) // it is never nil
	return len(pkg.TestGoFiles) > 0 && len(pkg.AllTags) == 0
}
