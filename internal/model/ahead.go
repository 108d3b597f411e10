package model

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/walk/kube"
)

// Which roots are walked depends on the walks before them, but no walk depends on another. So those that are likely to be
// wanted are started on other cores, which would else be idle when one package is most of the work.

// plannedWalk gives its outcome to whoever asks, and runs for the first who does.
type plannedWalk struct {
	callersInDoubt bool
	outcome        func() (*graph.Graph, error)
}

// plan gives the walk of a root, which may have been planned before.
func (r *roots) plan(root *ir.Func) *plannedWalk {
	options := r.optionsFor(root)
	if known := r.planned[root]; known == nil || known.callersInDoubt != (options.Callers != nil) {
		r.planned[root] = &plannedWalk{options.Callers != nil, sync.OnceValues(func() (*graph.Graph, error) {
			defer addStackToPanic()
			return kube.Walk(r.Program, root, options)
		})}
	}
	return r.planned[root]
}

// addStackToPanic keeps the place of a panic that another goroutine will report.
func addStackToPanic() {
	if cause := recover(); cause != nil {
		panic(fmt.Sprintf("%v\n%s", cause, debug.Stack()))
	}
}

// walkAhead starts the walks of the functions, all but the first. It starts no more once stop is called, which waits for those that run.
func (r *roots) walkAhead(funcs []*ir.Func) (stop func()) {
	var (
		helpers sync.WaitGroup
		stopped atomic.Bool
	)
	queue := make(chan *plannedWalk, len(funcs))
	for i := len(funcs) - 1; i > 0; i-- { // from the far end, so as not to meet the caller until all is done
		queue <- r.plan(funcs[i])
	}
	close(queue)
	for range min(runtime.GOMAXPROCS(0)-1, len(queue)) {
		helpers.Go(func() {
			defer func() { _ = recover() }() // whoever asks for the outcome gets the panic too
			for planned := range queue {
				if !stopped.Load() {
					_, _ = planned.outcome()
				}
			}
		})
	}
	return func() {
		stopped.Store(true)
		helpers.Wait()
	}
}
