package metamorphic_test

// This file chooses the cases: which controller gets which rewrites.

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"
)

const (
	modulePath  = "example.com/operator"
	casesFolder = "generated"
	pairCount   = 1000
	seed        = 1
)

var rewrites = slices.Concat(moves, dispatches, flows, errorRoutes, spellings, holders, distractions)

// A twin is one of a rule's two controllers.
type twin string

const (
	faulty  twin = "faulty"
	correct twin = "correct"
)

var twins = []twin{faulty, correct}

// A testCase is one controller after some rewrites.
type testCase struct {
	rule     string
	twin     twin
	rewrites []string          // in the order applied
	files    map[string]string // source by path, relative to the case's folder
}

func (c testCase) label() string { return cmp.Or(strings.Join(c.rewrites, "_"), "plain") }

func (c testCase) folder() string { return path.Join(casesFolder, c.rule, string(c.twin), c.label()) }

func (c testCase) String() string { return fmt.Sprintf("%s %s %s", c.rule, c.twin, c.label()) }

// generate gives every controller as it is and under each rewrite that applies to it, and then the random pairs.
func generate(t *testing.T) []testCase {
	t.Helper()
	var cases []testCase
	seen := map[string]bool{}
	add := func(ctl controller, twin twin, applied ...rewrite) {
		c := testCase{rule: ctl.rule, twin: twin}
		p := newProgram(ctl, twin)
		for _, r := range applied {
			if slices.Contains(r.except, ctl.rule) {
				return
			}
			c.rewrites = append(c.rewrites, r.name)
			p.apply(r)
		}
		out := p.render()
		// A rewrite that left no trace does not apply: the controller lacks its slots, or the other rewrite replaced them.
		if seen[c.folder()] || slices.ContainsFunc(c.rewrites, func(name string) bool { return !out.rewrites[name] }) {
			return
		}
		var err error
		if c.files, err = out.sources(path.Join(modulePath, c.folder())); err != nil {
			t.Fatalf("%s: %v", c, err)
		}
		seen[c.folder()] = true
		cases = append(cases, c)
	}

	for _, ctl := range controllers {
		for _, twin := range twins {
			add(ctl, twin)
			for _, r := range rewrites {
				add(ctl, twin, r)
			}
		}
	}
	random := rand.New(rand.NewPCG(seed, seed)) //nolint:gosec // The cases must be the same at each run.
	for want := len(cases) + pairCount; len(cases) < want; {
		if first, second := pick(random, rewrites), pick(random, rewrites); first.name != second.name {
			add(pick(random, controllers), pick(random, twins), first, second)
		}
	}
	return cases
}

func pick[T any](random *rand.Rand, list []T) T { return list[random.IntN(len(list))] }
