package gaterequeue

import (
	"context"
	"errors"
	"net/http"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/operator/api"
	"example.com/operator/kit"
)

func storeOf(ctx context.Context, c client.Client, w *api.Widget) (*api.Store, error) {
	store := &api.Store{}
	return store, c.Get(ctx, client.ObjectKey{Name: w.Spec.Store}, store)
}

func isReady(store *api.Store) bool { return store != nil && store.Status.Ready }

type unwatched struct {
	client.Client
	cloud kit.Cloud
}

func (r *unwatched) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if !w.DeletionTimestamp.IsZero() {
		return ctrl.Result{}, r.finalize(ctx, w)
	}
	store, err := storeOf(ctx, r, w)
	if apierrors.IsNotFound(err) {
		return ctrl.Result{}, nil // want "gaterequeue: Reconcile stops without a requeue when the Store is missing, and the controller does not watch Store"
	} else if err != nil {
		return ctrl.Result{}, err
	}
	if !isReady(store) {
		return ctrl.Result{}, nil // want "gaterequeue: .* the status of the Store"
	}
	if ready, err := r.cloud.Ready(ctx, w.Name); err != nil || !ready {
		return ctrl.Result{}, err // want "gaterequeue: .* another system"
	}
	return ctrl.Result{}, kit.Work(ctx, r)
}

func (r *unwatched) finalize(ctx context.Context, w *api.Widget) error {
	var claims corev1.PersistentVolumeClaimList
	if err := r.List(ctx, &claims); err != nil {
		return err
	}
	if len(claims.Items) > 0 {
		return nil // want "gaterequeue: finalize waits for the PersistentVolumeClaim to go .* stays terminating"
	}
	return kit.Release(ctx, r, w)
}

func (r *unwatched) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&api.Widget{}).Complete(r)
}

type filtered struct{ client.Client }

func (r *filtered) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if controllerutil.AddFinalizer(w, api.Finalizer) {
		return ctrl.Result{}, r.Update(ctx, w) // want "gaterequeue: .* its own finalizer write .* a predicate drops that event"
	}
	if !w.Status.Ready {
		return ctrl.Result{}, nil // want "gaterequeue: .* a predicate drops"
	}
	return ctrl.Result{}, kit.Work(ctx, r)
}

func (r *filtered) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&api.Widget{}).
		WithEventFilter(predicate.Or[client.Object](predicate.GenerationChangedPredicate{}, predicate.LabelChangedPredicate{})).Complete(r)
}

type handWritten struct{ client.Client }

func (r *handWritten) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	store, err := storeOf(ctx, r, w)
	if err != nil {
		return ctrl.Result{}, err
	}
	if store.Status.Size < w.Spec.Size {
		return ctrl.Result{}, nil // want "gaterequeue: .* a predicate drops"
	}
	return ctrl.Result{}, kit.Work(ctx, r)
}

func (r *handWritten) SetupWithManager(mgr ctrl.Manager) error {
	specOnly := predicate.Funcs{UpdateFunc: func(e event.UpdateEvent) bool { return e.ObjectOld.GetGeneration() != e.ObjectNew.GetGeneration() }}
	b := ctrl.NewControllerManagedBy(mgr).For(&api.Widget{})
	b.Watches(&api.Store{}, &handler.EnqueueRequestForObject{}, builder.WithPredicates(specOnly))
	return b.Complete(reconcile.AsReconciler(r, r))
}

func rest() (ctrl.Result, error) { return ctrl.Result{}, nil }

type restsInHelper struct{ client.Client }

func (r *restsInHelper) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	store, err := storeOf(ctx, r, w)
	if err != nil {
		return ctrl.Result{}, err
	}
	if !store.Status.Ready {
		return rest() // want "gaterequeue: Reconcile waits"
	}
	return ctrl.Result{}, kit.Work(ctx, r)
}

func (r *restsInHelper) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&api.Widget{}).Complete(reconcile.AsReconciler(r, r))
}

type otherWaits struct{ client.Client }

func (r *otherWaits) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	if !w.DeletionTimestamp.IsZero() {
		if len(w.Finalizers) > 1 {
			return ctrl.Result{}, nil // want "gaterequeue: .* other finalizers to go"
		}
		return ctrl.Result{}, kit.Release(ctx, r, w)
	}
	child := &appsv1.Deployment{}
	if _, err := controllerutil.CreateOrUpdate(ctx, r, child, func() error { return nil }); err != nil {
		return ctrl.Result{}, err
	}
	if child.Status.ReadyReplicas == 0 {
		return ctrl.Result{}, nil // want "gaterequeue: .* the status of the Deployment"
	}
	var pods corev1.PodList
	secret := &corev1.Secret{}
	if err := errors.Join(r.List(ctx, &pods), r.Get(ctx, client.ObjectKey{Name: w.Name}, secret)); err != nil {
		return ctrl.Result{}, err
	}
	if len(pods.Items) < w.Spec.Size {
		return ctrl.Result{}, nil // want "gaterequeue: .* the Pod to exist"
	}
	if len(secret.Data["token"]) == 0 {
		return ctrl.Result{}, nil // want "gaterequeue: .* the data of the Secret"
	}
	if response, err := http.Get(w.Spec.Store); err != nil || response.StatusCode != http.StatusOK {
		return ctrl.Result{}, err // want "gaterequeue: .* another system"
	}
	return ctrl.Result{}, kit.Work(ctx, r)
}

func (r *otherWaits) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&api.Widget{}, builder.WithPredicates(predicate.GenerationChangedPredicate{})).Complete(reconcile.AsReconciler(r, r))
}
