package proofs

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	faulty "github.com/finalizerlint/finalizerlint/e2e/proofs/gaterequeue/faulty"
	mended "github.com/finalizerlint/finalizerlint/e2e/proofs/gaterequeue/mended"
)

// The harm: the Pod starts running, and nothing wakes the reconcile that waits for it.
func TestGateRequeue(t *testing.T) {
	prove[faulty.Reconciler, mended.Reconciler](t, "gaterequeue", func(s *stage) bool {
		s.runOwnWiring()
		obj := &corev1.ConfigMap{ObjectMeta: s.meta()}
		pod := s.pod(obj.ObjectMeta)
		s.awaitCache(pod)
		s.check(s.Create(s.Context(), obj))
		s.drain()
		s.require(!s.exists(secretOf(obj)), "the reconcile waits")

		pod.Status.Phase = corev1.PodRunning
		s.check(s.Status().Update(s.Context(), pod))
		s.awaitCache(pod)
		s.drain()
		return !s.exists(secretOf(obj))
	})
}
