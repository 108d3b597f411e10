package proofs

import (
	"context"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// runManager runs the twin in a real manager until the test ends.
func (s *stage) runManager(wire func(ctrl.Manager, reconcile.Reconciler) error) {
	mgr, err := ctrl.NewManager(server, ctrl.Options{
		Metrics: metrics.Options{BindAddress: "0"},
		Cache:   cache.Options{DefaultNamespaces: map[string]cache.Config{s.namespace: {}}},
		// drain counts on one worker that takes its keys in order.
		Controller: config.Controller{SkipNameValidation: new(true), UsePriorityQueue: new(false), MaxConcurrentReconciles: 1},
	})
	s.check(err)
	s.cache = mgr.GetCache()
	s.onRead = func(key client.ObjectKey) { s.seen.Store(key, true) }
	s.check(wire(mgr, s.twin(s.cache)))
	stopped := make(chan error, 1)
	go func() { stopped <- mgr.Start(s.Context()) }()
	s.Cleanup(func() { s.check(<-stopped) })
	s.require(mgr.GetCache().WaitForCacheSync(s.Context()), "the manager starts")
}

func (s *stage) runOwnWiring() {
	s.runManager(func(mgr ctrl.Manager, r reconcile.Reconciler) error {
		return r.(interface{ SetupWithManager(mgr ctrl.Manager) error }).SetupWithManager(mgr)
	})
}

// limiter records the requests that are retried with backoff.
type limiter struct {
	workqueue.TypedRateLimiter[reconcile.Request]
	retried sync.Map
}

func (l *limiter) When(req reconcile.Request) time.Duration {
	l.retried.Store(req.NamespacedName, true)
	return l.TypedRateLimiter.When(req)
}

func (l *limiter) backedOff(obj client.Object) bool {
	_, ok := l.retried.Load(client.ObjectKeyFromObject(obj))
	return ok
}

func (s *stage) runController() *limiter {
	l := &limiter{TypedRateLimiter: workqueue.DefaultTypedControllerRateLimiter[reconcile.Request]()}
	s.runManager(func(mgr ctrl.Manager, r reconcile.Reconciler) error {
		return ctrl.NewControllerManagedBy(mgr).For(&corev1.ConfigMap{}).WithOptions(controller.Options{RateLimiter: l}).Complete(r)
	})
	return l
}

func (s *stage) await(done func() bool) {
	s.Helper()
	s.check(wait.PollUntilContextTimeout(s.Context(), 10*time.Millisecond, time.Minute, true, func(context.Context) (bool, error) { return done(), nil }))
}

// awaitCache returns once the manager has had the event of the object's last write.
func (s *stage) awaitCache(obj client.Object) {
	cached := obj.DeepCopyObject().(client.Object)
	s.await(func() bool {
		return s.cache.Get(s.Context(), client.ObjectKeyFromObject(obj), cached) == nil && cached.GetResourceVersion() == obj.GetResourceVersion()
	})
}

// drain returns once the controller has dealt with every event so far. It sends markers
// through the queue behind them: several, as the first may overtake an event of another kind.
func (s *stage) drain() {
	for range 3 {
		marker := client.ObjectKeyFromObject(s.configMap())
		s.await(func() bool {
			_, ok := s.seen.Load(marker)
			return ok
		})
	}
}
