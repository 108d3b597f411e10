package proofs

import (
	"testing"

	faulty "github.com/finalizerlint/finalizerlint/e2e/proofs/finalizerguard/faulty"
	mended "github.com/finalizerlint/finalizerlint/e2e/proofs/finalizerguard/mended"
)

// The harm: with another controller's finalizer there first, ours is never added.
func TestFinalizerGuard(t *testing.T) {
	prove[faulty.Reconciler, mended.Reconciler](t, "finalizerguard", func(s *stage) bool {
		obj := s.configMap(theirs)
		s.settle(obj)
		return !s.has(obj, ours)
	})
}
