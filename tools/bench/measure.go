//go:build unix

package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"time"
)

// command is something to time. Its caches are in the scratch folder, under its cache name.
type command struct {
	label, cache string
	args         []string
	// dir is the project if empty.
	dir string
	// before runs ahead of each run, untimed.
	before func() error
}

type cost struct {
	wall, cpu time.Duration
	// peak is the resident size of the largest process, in bytes.
	peak int64
}

func (c cost) String() string {
	return fmt.Sprintf("%8.2f s wall %8.2f s CPU %6d MiB", c.wall.Seconds(), c.cpu.Seconds(), c.peak>>20)
}

func (b *bench) cache(name, kind string) string {
	return filepath.Join(b.scratch, "caches", name, kind)
}

func (b *bench) once(c command) (cost, error) {
	if c.before != nil {
		if err := c.before(); err != nil {
			return cost{}, err
		}
	}
	cmd := exec.CommandContext(context.Background(), c.args[0], c.args[1:]...) //nolint:gosec // The commands under test.
	cmd.Dir = cmp.Or(c.dir, b.project)
	cmd.Env = append(cmd.Environ(), "GOCACHE="+b.cache(c.cache, "go"), "GOLANGCI_LINT_CACHE="+b.cache(c.cache, "golangci"))
	start := time.Now()
	out, err := cmd.CombinedOutput()
	wall := time.Since(start)
	// Status 1 means findings. A run that failed early must not pass for a fast one.
	if err != nil && (cmd.ProcessState.ExitCode() != 1 || c.args[1] == "list") || typecheckFailure.Match(out) {
		return cost{}, fmt.Errorf("%s: %w\n%.2000s", cmd, cmp.Or(err, os.ErrInvalid), out)
	}
	peak := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS != "darwin" {
		peak <<= 10
	}
	return cost{wall, cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), peak}, nil
}

// medians times the commands in turn, so that a drift of the machine hits all alike.
func (b *bench) medians(commands ...command) ([]cost, error) {
	costs := make([][]cost, len(commands))
	for range b.runs {
		for i, c := range commands {
			if len(costs[i]) > 0 && costs[i][0].wall > time.Minute {
				continue
			}
			measured, err := b.once(c)
			if err != nil {
				return nil, err
			}
			costs[i] = append(costs[i], measured)
		}
	}
	medians := make([]cost, len(commands))
	for i := range costs {
		medians[i] = median(costs[i])
	}
	return medians, nil
}

// compare prints the commands' medians, each beside the first's.
func (b *bench) compare(title string, commands ...command) error {
	costs, err := b.medians(commands...)
	if err != nil {
		return err
	}
	fmt.Println(title)
	for i, c := range commands {
		costs[i].print(c.label, costs[0])
	}
	return nil
}

// print ends the line with how many times the base's wall time this is.
func (c cost) print(label string, base cost) {
	fmt.Printf("  %-32s %v %8.2f x\n", label, c, float64(c.wall)/float64(base.wall))
}

func median(costs []cost) cost {
	slices.SortFunc(costs, func(a, b cost) int { return cmp.Compare(a.wall, b.wall) })
	return costs[len(costs)/2]
}
