package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/finalizerlint/finalizerlint/analyzers"
	"github.com/finalizerlint/finalizerlint/internal/command/config"
	"github.com/finalizerlint/finalizerlint/internal/command/output"
)

const (
	strictUsage     = "also report what is true but often shipped on purpose"
	severityUsage   = "the least `severity` to report: warning or error"
	requireUsage    = "fail if any site could not be judged"
	firstPartyUsage = "comma-separated `modules` whose code is followed, besides the main one"
)

// everything is the pattern for all packages of a module.
const everything = "./..."

// arguments are the command line.
type arguments struct {
	flags    *flag.FlagSet
	patterns []string
	// files are the arguments of -changed.
	files []string

	dir, tags, format, config string
	baseline, writeBaseline   string
	severity                  string
	explain, debug            string
	coverage, requireCoverage bool
	strict, fix, diff         bool
	list, version             bool
	allModules, changed       bool
	firstParty                []string
	rules                     map[string]*bool
}

func commaList(list *[]string) func(string) error {
	return func(value string) error {
		*list = append(*list, strings.Split(value, ",")...)
		return nil
	}
}

func parseArguments(args []string) (*arguments, error) {
	flags := flag.NewFlagSet("finalizerlint", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	a := &arguments{flags: flags, rules: map[string]*bool{}}
	flags.StringVar(&a.dir, "C", ".", "change to `dir` first")
	flags.StringVar(&a.tags, "tags", "", "comma-separated build `tags`")
	flags.StringVar(&a.format, "format", "text", "`format` of the findings: text, json, sarif or github")
	flags.StringVar(&a.config, "config", "", "settings `file` (default: the nearest "+config.Name+")")
	flags.StringVar(&a.baseline, "baseline", "", "report only findings that are not in `file`")
	flags.StringVar(&a.writeBaseline, "write-baseline", "", "record the findings in `file`")
	flags.StringVar(&a.explain, "explain", "", "print the page of a `rule`")
	flags.StringVar(&a.severity, "severity", "", severityUsage)
	flags.BoolVar(&a.allModules, "all-modules", false, "lint every module in and below the folder")
	flags.BoolVar(&a.changed, "changed", false, "take the names of Go files as arguments, and lint the module of each")
	flags.BoolVar(&a.strict, "strict", false, strictUsage)
	flags.BoolVar(&a.fix, "fix", false, "apply the fixes, and report what remains")
	flags.BoolVar(&a.diff, "diff", false, "print the fixes as a unified diff, and write nothing")
	flags.BoolVar(&a.coverage, "coverage", false, "show what was seen of each controller, and what could not be judged")
	flags.BoolVar(&a.requireCoverage, "require-coverage", false, requireUsage)
	flags.StringVar(&a.debug, "debug", "", "print the walks of a `function`, named as Name or Type.Name")
	flags.BoolVar(&a.list, "list", false, "list the rules")
	flags.BoolVar(&a.version, "version", false, "print the version")
	flags.Func("first-party", firstPartyUsage, commaList(&a.firstParty))
	for _, r := range analyzers.Rules {
		a.rules[r.Name] = flags.Bool(r.Name, false, "")
	}
	if err := flags.Parse(args); err != nil {
		return a, err
	}
	for _, arg := range flags.Args() {
		if a.changed && strings.HasSuffix(arg, ".go") {
			a.files = append(a.files, arg)
		} else {
			a.patterns = append(a.patterns, arg)
		}
	}
	if len(a.patterns) == 0 {
		a.patterns = []string{everything}
	}
	return a, a.validate()
}

func (a *arguments) validate() error {
	if i := slices.IndexFunc(a.patterns, func(p string) bool { return strings.HasPrefix(p, "-") }); i >= 0 {
		return fmt.Errorf("flag %s must come before the packages", a.patterns[i])
	}
	switch {
	case output.Formats[a.format] == nil:
		return fmt.Errorf("unknown format %q; the formats are %s", a.format, strings.Join(slices.Sorted(maps.Keys(output.Formats)), ", "))
	case a.diff && a.format != "text":
		return errors.New("-diff prints a diff, and cannot be combined with -format")
	case a.allModules && !a.isWholeModule():
		return errors.New("-all-modules lints all packages, and takes no patterns; leave some out with the exclude setting")
	case a.changed && a.writeBaseline != "":
		return errors.New("-write-baseline cannot be combined with -changed, as the other modules' entries would be lost")
	case a.writeBaseline != "" && (a.fix || a.diff || a.baseline != ""):
		return errors.New("-write-baseline cannot be combined with -fix, -diff or -baseline")
	}
	dir, err := filepath.Abs(a.dir)
	if err != nil {
		return err
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return fmt.Errorf("-C: %s is not a directory", a.dir)
	}
	a.dir = dir
	return nil
}

func (a *arguments) isWholeModule() bool { return slices.Equal(a.patterns, []string{everything}) }

func (a *arguments) usage(w io.Writer) {
	fmt.Fprint(w, `finalizerlint finds finalizer, deletion and requeue bugs in Kubernetes controllers.

Usage: finalizerlint [flags] [packages]    (packages default to ./...)

`)
	a.flags.VisitAll(func(f *flag.Flag) {
		if value, usage := flag.UnquoteUsage(f); a.rules[f.Name] == nil {
			fmt.Fprintf(w, "  %-22s %s\n", "-"+f.Name+" "+value, usage)
		}
	})
	fmt.Fprintf(w, "  %-22s %s\n", "-RULE, -RULE=false", "run only these rules; run all but these")
	fmt.Fprint(w, "\nExit status: 0 nothing found; 1 findings; 2 wrong usage, or something could not be analysed.\n")
}

// path resolves the name of a file as the go command does after -C.
func (a *arguments) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(a.dir, name)
}

// settings reads the settings file for a folder, if there is one, and lets the flags win over it.
func (a *arguments) settings(dir string) (*config.File, error) {
	name := config.Find(dir)
	if a.config != "" {
		name = a.path(a.config)
	}
	file := &config.File{}
	if name != "" {
		var err error
		if file, err = config.Read(name); err != nil {
			return nil, err
		}
	}
	var on, off []string
	a.flags.Visit(func(f *flag.Flag) {
		switch chosen := a.rules[f.Name]; {
		case f.Name == "strict":
			file.Strict = a.strict
		case f.Name == "severity":
			file.Severity = a.severity
		case f.Name == "require-coverage":
			file.RequireCoverage = a.requireCoverage
		case f.Name == "first-party":
			file.FirstParty = a.firstParty
		case chosen != nil && *chosen:
			on = append(on, f.Name)
		case chosen != nil:
			off = append(off, f.Name)
		}
	})
	if len(on) > 0 {
		file.Enable, file.Disable = on, nil
	}
	file.Disable = append(file.Disable, off...)
	return file, nil
}
