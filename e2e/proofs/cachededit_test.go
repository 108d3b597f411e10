package proofs

import (
	"context"
	"testing"

	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	clients "k8s.io/client-go/kubernetes/typed/core/v1"
	listers "k8s.io/client-go/listers/core/v1"

	faulty "github.com/finalizerlint/finalizerlint/e2e/proofs/cachededit/faulty"
	mended "github.com/finalizerlint/finalizerlint/e2e/proofs/cachededit/mended"
)

type syncFunc func(context.Context, listers.ConfigMapNamespaceLister, clients.ConfigMapInterface, string) error

// The harm: one write fails, and the retry succeeds with the finalizer still not added.
func TestCachedEdit(t *testing.T) {
	proveOf(t, "cachededit", "cachededit", syncFunc(faulty.Sync), mended.Sync, func(t *testing.T, sync syncFunc) bool {
		t.Helper()
		s := newStage(t, nil)
		kube, err := kubernetes.NewForConfig(server)
		s.check(err)
		obj := s.configMap()
		factory := informers.NewSharedInformerFactoryWithOptions(kube, 0, informers.WithNamespace(s.namespace))
		lister, writer := factory.Core().V1().ConfigMaps().Lister().ConfigMaps(s.namespace), kube.CoreV1().ConfigMaps(s.namespace)
		factory.Start(t.Context().Done())
		factory.WaitForCacheSync(t.Context().Done())

		timedOut, cancel := context.WithCancel(t.Context())
		cancel()
		s.require(sync(timedOut, lister, writer, obj.Name) != nil, "the first write fails")
		s.check(sync(t.Context(), lister, writer, obj.Name))
		return !s.has(obj, ours)
	})
}
