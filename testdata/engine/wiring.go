package engine

import (
	"context"
	"time"

	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/operator/api"
	"example.com/operator/kit"
)

type hourly struct{}

func (hourly) Start(_ context.Context, queue workqueue.TypedRateLimitingInterface[ctrl.Request]) error {
	go func() {
		for range time.Tick(time.Hour) {
			queue.Add(ctrl.Request{})
		}
	}()
	return nil
}

type wrapped struct{ controller.Controller }

// timed is woken by a timer, which is added through a struct that embeds the controller.
type timed struct{ client.Client }

func (r *timed) Setup(mgr ctrl.Manager) error {
	c, err := controller.New("timed", mgr, controller.Options{Reconciler: r})
	if err != nil {
		return err
	}
	var outer controller.Controller = &wrapped{c}
	return outer.Watch(hourly{})
}

func (r *timed) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	return whenReady(ctx, r, req)
}

func whenReady(ctx context.Context, c client.Client, req ctrl.Request) (ctrl.Result, error) {
	store := &api.Store{}
	if err := c.Get(ctx, req.NamespacedName, store); err != nil || !store.Status.Ready {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	return ctrl.Result{}, kit.Work(ctx, c)
}

// eitherKind is wired for one of two kinds, and the request is of the second.
type eitherKind struct{ client.Client }

func (r *eitherKind) Setup(mgr ctrl.Manager, legacy bool) error {
	if legacy {
		return ctrl.NewControllerManagedBy(mgr).For(&api.Widget{}).Complete(r)
	}
	return ctrl.NewControllerManagedBy(mgr).For(&api.Store{}).Complete(r)
}

func (r *eitherKind) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	return ctrl.Result{}, r.Get(ctx, req.NamespacedName, &api.Store{}) // want "requestnotfound"
}

// constructed reaches its wiring as an interface, from a constructor that makes requests.
type constructed struct{ client.Client }

func newConstructed(ctx context.Context, c client.Client) (reconcile.Reconciler, error) {
	for range 3 {
		if kit.Work(ctx, c) == nil && kit.Release(ctx, c, &api.Widget{}) == nil {
			break
		}
	}
	return &constructed{c}, nil
}

func AddConstructed(ctx context.Context, mgr ctrl.Manager) error {
	r, err := newConstructed(ctx, mgr.GetClient())
	if err != nil {
		return err
	}
	return ctrl.NewControllerManagedBy(mgr).For(&api.Widget{}).Complete(r)
}

func (r *constructed) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	store := &api.Store{}
	if err := r.Get(ctx, req.NamespacedName, store); err != nil {
		return ctrl.Result{}, err
	}
	if !store.Status.Ready {
		return ctrl.Result{}, nil // want "gaterequeue: .* does not watch Store"
	}
	return ctrl.Result{}, kit.Work(ctx, r)
}

// madeFilter has a predicate that a function makes from plain data.
type madeFilter struct{ client.Client }

func createsOf(prefix string) predicate.Predicate {
	if prefix == "" {
		prefix = "store"
	}
	return predicate.Funcs{
		CreateFunc: func(e event.CreateEvent) bool { return e.Object.GetGenerateName() == prefix },
		UpdateFunc: func(event.UpdateEvent) bool { return false },
	}
}

func (r *madeFilter) Setup(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&api.Widget{}).Owns(&api.Store{}, builder.WithPredicates(createsOf(""))).
		Complete(reconcile.AsReconciler[*api.Widget](r, r))
}

func (r *madeFilter) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	store := &api.Store{}
	if err := r.Get(ctx, client.ObjectKeyFromObject(w), store); err != nil {
		return ctrl.Result{}, err
	}
	if !store.Status.Ready {
		return ctrl.Result{}, nil // want "gaterequeue: .* a predicate drops"
	}
	return ctrl.Result{}, kit.Work(ctx, r)
}

// emptyPatch sends a patch that changes nothing, so no event follows that could pass its filter.
type emptyPatch struct{ client.Client }

func (r *emptyPatch) Setup(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&api.Widget{}).WithEventFilter(predicate.GenerationChangedPredicate{}).
		Complete(reconcile.AsReconciler[*api.Widget](r, r))
}

func (r *emptyPatch) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	if !w.DeletionTimestamp.IsZero() {
		return ctrl.Result{}, kit.Release(ctx, r, w)
	}
	if controllerutil.AddFinalizer(w, api.Finalizer) { // want "unsavedfinalizer"
		return ctrl.Result{}, r.Patch(ctx, w, client.MergeFrom(w)) // want "gaterequeue"
	}
	return ctrl.Result{}, kit.Work(ctx, r)
}
