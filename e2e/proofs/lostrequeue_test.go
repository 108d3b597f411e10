package proofs

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	faulty "github.com/finalizerlint/finalizerlint/e2e/proofs/lostrequeue/faulty"
	mended "github.com/finalizerlint/finalizerlint/e2e/proofs/lostrequeue/mended"
)

// The harm: the retry comes by the error's backoff, and not after an hour.
func TestLostRequeue(t *testing.T) {
	prove[faulty.Reconciler, mended.Reconciler](t, "lostrequeue", func(s *stage) bool {
		limiter := s.runController()
		obj := &corev1.ConfigMap{ObjectMeta: s.meta(), Data: map[string]string{"quota": "spent"}}
		s.check(s.Create(s.Context(), obj))
		s.drain()
		return limiter.backedOff(obj)
	})
}
