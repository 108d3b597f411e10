package proofs

import (
	"testing"

	faulty "github.com/finalizerlint/finalizerlint/e2e/proofs/exitbeforedeletion/faulty"
	mended "github.com/finalizerlint/finalizerlint/e2e/proofs/exitbeforedeletion/mended"
)

// The harm: a paused object stays terminating.
func TestExitBeforeDeletion(t *testing.T) {
	prove[faulty.Reconciler, mended.Reconciler](t, "exitbeforedeletion", func(s *stage) bool {
		obj := s.configMap(ours)
		s.change(obj, func() { obj.Annotations = map[string]string{"example.com/paused": "true"} })
		s.delete(obj)
		s.settle(obj)
		return s.exists(obj)
	})
}
