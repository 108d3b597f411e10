package load

import (
	"math/rand/v2"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"
)

func TestTasksRunOnceAndInOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // A repeatable sample.
	tasks, runs := make([]*task, 500), make([]atomic.Int32, 500)
	for i := range tasks {
		awaited := random.Perm(i)[:min(i, random.IntN(4))]
		tasks[i] = &task{cost: random.IntN(100), run: func() {
			for _, earlier := range awaited {
				if runs[earlier].Load() != 1 {
					t.Errorf("task %d ran before %d", i, earlier)
				}
			}
			runs[i].Add(1)
		}}
		for _, earlier := range awaited {
			tasks[i].after(tasks[earlier])
		}
	}
	runAll(tasks)
	for i := range runs {
		if n := runs[i].Load(); n != 1 {
			t.Errorf("task %d ran %d times", i, n)
		}
	}
}

func TestLongestChainGoesFirst(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	var order []string
	named := func(name string, cost int) *task {
		return &task{cost: cost, run: func() { order = append(order, name) }}
	}
	alone, head, tail := named("alone", 5), named("head", 1), named("tail", 9)
	tail.after(head)
	if runAll([]*task{alone, head, tail}); !slices.Equal(order, []string{"head", "tail", "alone"}) {
		t.Errorf("they ran in the order %v", order)
	}
}
