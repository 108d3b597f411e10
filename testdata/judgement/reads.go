package judgement

import (
	"context"
	"encoding/json"
	"os"

	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"example.com/operator/api"
	"example.com/operator/kit"
)

// deaf gets no request for an object that has gone.
type deaf struct{ client.Client }

func (r *deaf) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	if err := r.Get(ctx, req.NamespacedName, &api.Widget{}); err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, kit.Work(ctx, r)
}

func (r *deaf) SetupWithManager(mgr ctrl.Manager) error {
	noDeletes := predicate.Funcs{DeleteFunc: func(event.DeleteEvent) bool { return false }}
	return ctrl.NewControllerManagedBy(mgr).For(&api.Widget{}).WithEventFilter(noDeletes).Complete(r)
}

// occasional may not get as far as the read when it is retried.
type occasional struct {
	client.Client
	due map[string]bool
}

func (r *occasional) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	if !r.due[req.Name] {
		return ctrl.Result{}, nil
	}
	return ctrl.Result{}, r.Get(ctx, req.NamespacedName, &api.Widget{}) // want "requestnotfound: .* a deletion can end in an error and a retry"
}

// placed takes a Node's name from a report, which may name any.
type placed struct{ client.Client }

func (r *placed) Reconcile(ctx context.Context, _ *api.Widget) (ctrl.Result, error) {
	var report struct{ Host string }
	if err := json.NewDecoder(os.Stdin).Decode(&report); err != nil {
		return ctrl.Result{}, err
	}
	if err := r.Get(ctx, client.ObjectKey{Name: report.Host}, &corev1.Node{}); err != nil { // want "nodenotfound: Reconcile fails when the Node has gone, so it keeps failing for as long as"
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, kit.Work(ctx, r)
}

// authenticating needs a Secret that the Widget names, and a child that its parent would make again.
type authenticating struct{ client.Client }

func (r *authenticating) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	if w.DeletionTimestamp == nil {
		return ctrl.Result{}, nil
	}
	if err := r.Get(ctx, client.ObjectKey{Name: w.Spec.Class}, &corev1.Secret{}); err != nil { // want "cleanupnotfound: if the Secret .* a finalizer of its own"
		return ctrl.Result{}, err
	}
	key, store := client.ObjectKey{Name: w.Spec.Store}, &api.Store{}
	if err := r.Get(ctx, key, store); err != nil { // want "cleanupnotfound: if the Store"
		return ctrl.Result{}, err
	}
	if err := r.Get(ctx, key, &corev1.Service{}); err != nil {
		return ctrl.Result{}, err
	}
	if err := r.Get(ctx, client.ObjectKey{Name: store.Name + "-token"}, &corev1.Secret{}); client.IgnoreNotFound(err) != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, kit.Release(ctx, r, w)
}
