package proofs

import (
	"testing"

	faulty "github.com/finalizerlint/finalizerlint/e2e/proofs/requestnotfound/faulty"
	mended "github.com/finalizerlint/finalizerlint/e2e/proofs/requestnotfound/mended"
)

// The harm: an object that has gone is retried.
func TestRequestNotFound(t *testing.T) {
	prove[faulty.Reconciler, mended.Reconciler](t, "requestnotfound", func(s *stage) bool {
		limiter := s.runController()
		obj := s.configMap()
		s.drain()
		s.delete(obj)
		s.drain()
		return limiter.backedOff(obj)
	})
}
