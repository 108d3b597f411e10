// Finalizerlint finds finalizer, deletion and requeue bugs in Kubernetes controllers.
//
// Usage:
//
//	finalizerlint [flags] [packages]
//	go vet -vettool=$(which finalizerlint) [flags] [packages]
package main

import "os"

func main() {
	collectLate()
	if args := os.Args[1:]; isVetProtocol(args) {
		vet()
	} else {
		os.Exit(run(args, os.Stdout, os.Stderr))
	}
}
