package proofs

import (
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	faulty "github.com/finalizerlint/finalizerlint/e2e/proofs/unconditionalwrite/faulty"
	mended "github.com/finalizerlint/finalizerlint/e2e/proofs/unconditionalwrite/mended"
)

// The harm: a write that had nothing to change conflicts.
func TestUnconditionalWrite(t *testing.T) {
	prove[faulty.Reconciler, mended.Reconciler](t, "unconditionalwrite", func(s *stage) bool {
		obj := s.configMap(ours)
		s.afterFirstRead(func() { s.change(obj, func() { obj.Data = map[string]string{"edited": "meanwhile"} }) })
		return apierrors.IsConflict(s.reconcile(obj))
	})
}
