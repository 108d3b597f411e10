// Finalizerlint finds finalizer, deletion and requeue bugs in Kubernetes controllers.
//
// Usage:
//
//	finalizerlint [flags] [packages]
//	go vet -vettool=$(which finalizerlint) [flags] [packages]
package main

import (
	"flag"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/finalizerlint/finalizerlint/analyzers"
)

func main() {
	// A run is short, so collecting early only costs time. The collector counts this block as live,
	// but it is never touched and so takes no memory. A higher GOGC would multiply a large project's heap.
	headroom := make([]byte, 192<<20)
	defer runtime.KeepAlive(headroom)
	if args := os.Args[1:]; isVetProtocol(args) {
		vet()
	} else {
		os.Exit(run(args, os.Stdout, os.Stderr))
	}
}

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
	flag.Func("first-party", firstPartyUsage, commaList(&options.FirstParty))
	unitchecker.Main(analyzers.New(analyzers.Rules, options)...)
}
