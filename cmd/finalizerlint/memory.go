package main

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// allowance is how many bytes the process may take before it is worth collecting garbage. A run is short,
// and most of what it makes early on stays in use. A higher GOGC would multiply a large project's heap.
const allowance = 416 << 20

// collectLate lets the memory grow to the allowance, unless the user has tuned the collector.
func collectLate() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		paceCollector(struct{}{})
	}
}

// paceCollector says when the next collection is due, and runs again after it.
func paceCollector(struct{}) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	if metrics.Read(live); live[0].Value.Uint64() > allowance/2 {
		debug.SetGCPercent(100)
		debug.SetMemoryLimit(math.MaxInt64)
	} else {
		debug.SetMemoryLimit(allowance)
		debug.SetGCPercent(-1)
	}
	runtime.AddCleanup(new(*byte), paceCollector, struct{}{})
}
