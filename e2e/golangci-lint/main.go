// Golangci-lint with the plugin linked in: what "golangci-lint custom" builds, from Go modules alone.
package main

import (
	"fmt"
	"os"
	"runtime"

	"github.com/golangci/golangci-lint/v2/pkg/commands"
	"github.com/golangci/golangci-lint/v2/pkg/exitcodes"

	_ "github.com/finalizerlint/finalizerlint/plugin"
)

func main() {
	// With no version, the cache is keyed by this executable, and so notices a changed plugin.
	if err := commands.Execute(commands.BuildInfo{GoVersion: runtime.Version()}); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(exitcodes.Failure)
	}
}
