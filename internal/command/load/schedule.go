package load

import (
	"cmp"
	"runtime"
	"slices"
	"sync"
)

// task is some work that must wait for other work.
type task struct {
	run func()
	// cost is a guess at how long it runs, and urgency that of the longest chain of tasks that begins with it.
	cost, urgency int
	// awaited counts the unfinished tasks that it waits for, and next are those that wait for it.
	awaited int
	next    []*task
}

// after makes t wait for an earlier task.
func (t *task) after(earlier *task) {
	t.awaited++
	earlier.next = append(earlier.next, t)
}

// runAll runs the tasks, of which each comes after those that it waits for, with one on each core.
// Of those that can start it takes the most urgent, so that no long chain is left to run alone at the end.
func runAll(tasks []*task) {
	var (
		mu      sync.Mutex
		changed = sync.NewCond(&mu)
		ready   []*task
		left    = len(tasks)
	)
	offer := func(t *task) {
		if t.awaited == 0 {
			i, _ := slices.BinarySearchFunc(ready, t, func(a, b *task) int { return cmp.Compare(a.urgency, b.urgency) })
			ready = slices.Insert(ready, i, t)
		}
	}
	for _, t := range slices.Backward(tasks) {
		t.urgency = t.cost
		for _, next := range t.next {
			t.urgency = max(t.urgency, t.cost+next.urgency)
		}
		offer(t)
	}
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			mu.Lock()
			defer mu.Unlock()
			for left > 0 {
				if len(ready) == 0 {
					changed.Wait()
					continue
				}
				t := ready[len(ready)-1]
				ready = ready[:len(ready)-1]
				mu.Unlock()
				t.run()
				mu.Lock()
				for _, next := range t.next {
					next.awaited--
					offer(next)
				}
				left--
				changed.Broadcast()
			}
		})
	}
	workers.Wait()
}
