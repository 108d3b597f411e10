// Finalizerlint finds finalizer, deletion and requeue bugs in Kubernetes controllers.
//
// Usage:
//
//	finalizerlint [flags] [packages]
//	go vet -vettool=$(which finalizerlint) [flags] [packages]
package main

import (
	"os"
	"runtime"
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
