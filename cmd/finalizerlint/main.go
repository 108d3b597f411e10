// Finalizerlint finds finalizer, deletion and requeue bugs in Kubernetes controllers.
//
// Usage:
//
//	finalizerlint [flags] [packages]
//	go vet -vettool=$(which finalizerlint) [flags] [packages]
package main

import (
	"flag"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/finalizerlint/finalizerlint/analyzers"
)

func main() {
	// A run is short and most of what it allocates stays live, so collecting early only costs time.
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(400)
	}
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

func vet() {
	options := &analyzers.Options{NameRules: true}
	flag.BoolVar(&options.Strict, "strict", false, strictUsage)
	flag.Func("first-party", firstPartyUsage, commaList(&options.FirstParty))
	unitchecker.Main(analyzers.New(analyzers.Rules, options)...)
}
