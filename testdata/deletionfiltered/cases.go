package deletionfiltered

import (
	"context"
	"reflect"
	"time"

	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"example.com/operator/api"
)

func release(ctx context.Context, c client.Client, req ctrl.Request, obj client.Object, name string, live ctrl.Result) (ctrl.Result, error) {
	if err := c.Get(ctx, req.NamespacedName, obj); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if obj.GetDeletionTimestamp() == nil {
		return live, nil
	}
	if !controllerutil.RemoveFinalizer(obj, name) {
		return ctrl.Result{}, nil
	}
	return ctrl.Result{}, c.Update(ctx, obj)
}

func statusChanged() predicate.Predicate {
	return predicate.Funcs{UpdateFunc: func(e event.UpdateEvent) bool { // want "deletionfiltered: the watch of the Widget drops the update that sets DeletionTimestamp"
		return !reflect.DeepEqual(e.ObjectOld.(*api.Widget).Status, e.ObjectNew.(*api.Widget).Status)
	}}
}

func tierChanged(old, now client.Object) bool {
	return old.GetLabels()["tier"] != now.GetLabels()["tier"]
}

func onUpdate(passes func(old, now client.Object) bool) builder.Predicates {
	return builder.WithPredicates(predicate.Funcs{UpdateFunc: func(e event.UpdateEvent) bool { return passes(e.ObjectOld, e.ObjectNew) }})
}

type Status struct{ client.Client }

func (r *Status) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	return release(ctx, r, req, &api.Widget{}, "example.com/status", ctrl.Result{})
}

func (r *Status) Setup(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).
		For(&api.Widget{}, builder.WithPredicates(statusChanged())).
		Complete(r)
}

type SharesPredicate struct{ client.Client }

func (r *SharesPredicate) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	return release(ctx, r, req, &api.Widget{}, "example.com/sharespredicate", ctrl.Result{})
}

func (r *SharesPredicate) Setup(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).
		For(&api.Widget{}).WithEventFilter(statusChanged()).
		Complete(r)
}

type Labels struct{ client.Client }

func (r *Labels) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	return release(ctx, r, req, &api.Widget{}, "example.com/labels", ctrl.Result{})
}

func (r *Labels) Setup(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).
		For(&api.Widget{}, builder.WithPredicates(predicate.Or[client.Object](predicate.LabelChangedPredicate{}, predicate.AnnotationChangedPredicate{}))). // want "deletionfiltered: the watch of the Widget"
		Complete(r)
}

type NoGeneration struct{ client.Client }

func (r *NoGeneration) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	return release(ctx, r, req, &corev1.Secret{}, "example.com/nogeneration", ctrl.Result{})
}

func (r *NoGeneration) Setup(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).
		For(&corev1.Secret{}).WithEventFilter(predicate.GenerationChangedPredicate{}). // want "deletionfiltered: the watch of the Secret, which has no generation"
		Complete(r)
}

type Generation struct{ client.Client }

func (r *Generation) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	return release(ctx, r, req, &api.Widget{}, "example.com/generation", ctrl.Result{})
}

func (r *Generation) Setup(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).
		For(&api.Widget{}).WithEventFilter(predicate.GenerationChangedPredicate{}).
		Complete(r)
}

type OwnGeneration struct{ client.Client }

func (r *OwnGeneration) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	return release(ctx, r, req, &api.Widget{}, "example.com/owngeneration", ctrl.Result{})
}

func (r *OwnGeneration) Setup(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).
		For(&api.Widget{}, onUpdate(func(old, now client.Object) bool { return old.GetGeneration() != now.GetGeneration() })).
		Complete(r)
}

type Timestamp struct{ client.Client }

func (r *Timestamp) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	return release(ctx, r, req, &api.Widget{}, "example.com/timestamp", ctrl.Result{})
}

func (r *Timestamp) Setup(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).
		For(&api.Widget{}, onUpdate(func(old, now client.Object) bool { return tierChanged(old, now) || now.GetDeletionTimestamp() != nil })).
		Complete(r)
}

type Version struct{ client.Client }

func (r *Version) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	return release(ctx, r, req, &api.Widget{}, "example.com/version", ctrl.Result{})
}

func (r *Version) Setup(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).
		For(&api.Widget{}, onUpdate(func(old, now client.Object) bool { return old.GetResourceVersion() != now.GetResourceVersion() })).
		Complete(r)
}

type SecondWatch struct{ client.Client }

func (r *SecondWatch) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	return release(ctx, r, req, &api.Widget{}, "example.com/secondwatch", ctrl.Result{})
}

func (r *SecondWatch) Setup(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).
		For(&api.Widget{}, builder.WithPredicates(predicate.LabelChangedPredicate{})).Watches(&api.Widget{}, &handler.EnqueueRequestForObject{}).
		Complete(r)
}

type Polled struct{ client.Client }

func (r *Polled) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	return release(ctx, r, req, &api.Widget{}, "example.com/polled", ctrl.Result{RequeueAfter: time.Minute})
}

func (r *Polled) Setup(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).
		For(&api.Widget{}, builder.WithPredicates(predicate.LabelChangedPredicate{})).
		Complete(r)
}

type Unread struct{ client.Client }

func (r *Unread) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) { // want `incomplete: .*one watch drops the start of a deletion`
	return release(ctx, r, req, &api.Widget{}, "example.com/unread", ctrl.Result{})
}

func (r *Unread) Setup(mgr ctrl.Manager, more source.Source) error {
	return ctrl.NewControllerManagedBy(mgr).
		For(&api.Widget{}, builder.WithPredicates(predicate.LabelChangedPredicate{})).WatchesRawSource(more).
		Complete(r)
}
