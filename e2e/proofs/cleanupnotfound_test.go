package proofs

import (
	"testing"

	faulty "github.com/finalizerlint/finalizerlint/e2e/proofs/cleanupnotfound/faulty"
	mended "github.com/finalizerlint/finalizerlint/e2e/proofs/cleanupnotfound/mended"
)

// The harm: the object stays terminating, because its Secret has gone already.
func TestCleanupNotFound(t *testing.T) {
	prove[faulty.Reconciler, mended.Reconciler](t, "cleanupnotfound", func(s *stage) bool {
		obj := s.configMap(ours)
		s.delete(obj)
		s.settle(obj)
		return s.exists(obj)
	})
}
