package proofs

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	faulty "github.com/finalizerlint/finalizerlint/e2e/proofs/finalizerwipe/faulty"
	mended "github.com/finalizerlint/finalizerlint/e2e/proofs/finalizerwipe/mended"
	overwriting "github.com/finalizerlint/finalizerlint/e2e/proofs/overwrite/faulty"
	keeping "github.com/finalizerlint/finalizerlint/e2e/proofs/overwrite/mended"
)

// The harm: the object goes before another controller has cleaned up.
func TestFinalizerWipe(t *testing.T) {
	prove[faulty.Reconciler, mended.Reconciler](t, "finalizerwipe", func(s *stage) bool {
		obj := s.configMap(ours, theirs)
		s.delete(obj)
		s.settle(obj)
		s.require(!s.has(obj, ours), "our finalizer is removed")
		return !s.exists(obj)
	})
}

// The harm: an ordinary reconcile takes another controller's finalizer off a live Service.
func TestOverwritingUpdate(t *testing.T) {
	prove[overwriting.Reconciler, keeping.Reconciler](t, "finalizerwipe", func(s *stage) bool {
		service := &corev1.Service{ObjectMeta: s.meta(theirs), Spec: corev1.ServiceSpec{ClusterIP: corev1.ClusterIPNone}}
		s.check(s.Create(s.Context(), service))
		s.check(s.reconcile(service))
		return !s.has(service, theirs)
	})
}
