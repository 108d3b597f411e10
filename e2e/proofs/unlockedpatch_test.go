package proofs

import (
	"testing"

	faulty "github.com/finalizerlint/finalizerlint/e2e/proofs/unlockedpatch/faulty"
	mended "github.com/finalizerlint/finalizerlint/e2e/proofs/unlockedpatch/mended"
)

// The harm: another controller's finalizer is lost.
func TestUnlockedPatch(t *testing.T) {
	prove[faulty.Reconciler, mended.Reconciler](t, "unlockedpatch", func(s *stage) bool {
		obj := s.configMap()
		s.afterFirstRead(func() { s.change(obj, func() { obj.Finalizers = []string{theirs} }) })
		s.settle(obj)
		s.require(s.has(obj, ours), "our finalizer is added")
		return !s.has(obj, theirs)
	})
}
