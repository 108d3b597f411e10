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

func vet() {
	options := &analyzers.Options{NameRules: true}
	flag.BoolVar(&options.Strict, "strict", false, strictUsage)
	flag.Func("first-party", firstPartyUsage, commaList(&options.FirstParty))
	unitchecker.Main(analyzers.New(analyzers.Rules, options)...)
}
