package gaterequeue

import (
	"context"
	"errors"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"example.com/operator/api"
	"example.com/operator/kit"
)

func awaitStore(ctx context.Context, c client.Client, w *api.Widget) (ctrl.Result, error) {
	store, err := storeOf(ctx, c, w)
	if err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if !store.Status.Ready {
		return ctrl.Result{}, nil
	}
	return ctrl.Result{}, kit.Work(ctx, c)
}

type watched struct{ client.Client }

func (r *watched) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if controllerutil.AddFinalizer(w, api.Finalizer) {
		return ctrl.Result{}, r.Update(ctx, w)
	}
	if !w.Status.Ready {
		return ctrl.Result{}, nil
	}
	return awaitStore(ctx, r, w)
}

func (r *watched) SetupWithManager(mgr ctrl.Manager) error {
	onStatus := predicate.Funcs{UpdateFunc: func(e event.UpdateEvent) bool {
		return e.ObjectOld.(*api.Store).Status.Ready != e.ObjectNew.(*api.Store).Status.Ready
	}}
	return ctrl.NewControllerManagedBy(mgr).For(&api.Widget{}).Owns(&api.Store{}, builder.WithPredicates(onStatus)).Complete(r)
}

type rawSource struct{ client.Client }

func (r *rawSource) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) { // want `incomplete: .*gaterequeue.*not all of the controller's watches can be read` `incomplete: .*gaterequeue.*not all of the controller's watches can be read`
	return awaitStore(ctx, r, w)
}

func (r *rawSource) SetupWithManager(mgr ctrl.Manager, events source.Source) error {
	return ctrl.NewControllerManagedBy(mgr).For(&api.Widget{}).WatchesRawSource(events).Complete(reconcile.AsReconciler(r, r))
}

type goesOn struct{ client.Client }

func (r *goesOn) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	if result, err := awaitStore(ctx, r, w); err != nil || !result.IsZero() {
		return result, err
	}
	return ctrl.Result{}, kit.Work(ctx, r)
}

func (r *goesOn) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&api.Widget{}).Complete(reconcile.AsReconciler(r, r))
}

type noWait struct{ client.Client }

func (r *noWait) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	store, err := storeOf(ctx, r, w)
	if w.Status.Phase == "Finished" {
		if err != nil {
			return ctrl.Result{}, client.IgnoreNotFound(err) // nothing is left to clean up
		}
		return ctrl.Result{}, r.Delete(ctx, store)
	}
	if err != nil {
		w.Status.Phase = "Failed" // for any error, and for good
		return ctrl.Result{}, r.Status().Update(ctx, w)
	}
	var pods corev1.PodList
	if err := r.List(ctx, &pods); err != nil {
		return ctrl.Result{}, err
	}
	for _, pod := range pods.Items {
		if pod.Status.Phase != corev1.PodRunning {
			return ctrl.Result{}, nil // the Deployment's status follows its Pods
		}
	}
	return ctrl.Result{}, kit.Work(ctx, r)
}

func (r *noWait) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&api.Widget{}).Owns(&appsv1.Deployment{}).Complete(reconcile.AsReconciler(r, r))
}

type boundVolume struct{ client.Client }

func (r *boundVolume) Reconcile(ctx context.Context, claim *corev1.PersistentVolumeClaim) (ctrl.Result, error) {
	if err := r.Get(ctx, client.ObjectKey{Name: claim.Spec.VolumeName}, &corev1.PersistentVolume{}); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	return ctrl.Result{}, kit.Work(ctx, r)
}

func (r *boundVolume) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&corev1.PersistentVolumeClaim{}).Complete(reconcile.AsReconciler(r, r))
}

type setsIt struct{ client.Client }

func (r *setsIt) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	store, err := storeOf(ctx, r, w)
	if err != nil {
		return ctrl.Result{}, err
	}
	if store.Status.Phase == "" {
		store.Status.Phase = "Pending"
		return ctrl.Result{}, r.Status().Update(ctx, store)
	}
	if w.Spec.Size == 0 {
		if store.Status.Ready { // the reconcile ends here either way
			_ = kit.Work(ctx, r)
		}
		return ctrl.Result{}, nil
	}
	return ctrl.Result{}, kit.Work(ctx, r)
}

func (r *setsIt) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&api.Widget{}).Complete(reconcile.AsReconciler(r, r))
}

type unchangedIsDone struct{ client.Client }

func (r *unchangedIsDone) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	if controllerutil.AddFinalizer(w, api.Finalizer) {
		w.Spec.Class = "default" // a new generation passes the predicate
		return ctrl.Result{}, r.Update(ctx, w)
	}
	if err := kit.Work(ctx, r); err != nil {
		return ctrl.Result{}, err
	}
	if !meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{Type: "Ready"}) {
		return ctrl.Result{}, nil
	}
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

func (r *unchangedIsDone) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&api.Widget{}).WithEventFilter(predicate.GenerationChangedPredicate{}).Complete(reconcile.AsReconciler(r, r))
}

func token(ctx context.Context, c client.Client, name string) error {
	secret := &corev1.Secret{}
	if err := c.Get(ctx, client.ObjectKey{Name: name}, secret); err != nil {
		return err
	}
	if _, ok := secret.Data["token"]; !ok {
		return errors.New("no token")
	}
	return nil
}

type givesUp struct{ client.Client }

func (r *givesUp) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	if err := token(ctx, r, w.Spec.Store); err != nil {
		return ctrl.Result{}, nil
	}
	return ctrl.Result{}, kit.Work(ctx, r)
}

func (r *givesUp) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&api.Widget{}).Complete(reconcile.AsReconciler(r, r))
}

// expiring acts on time with no requeue, so the manager must resync it.
type expiring struct{ client.Client }

func (r *expiring) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Get(ctx, client.ObjectKey{Name: w.Spec.Store}, &corev1.ConfigMap{}); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err) // want "gaterequeue: Reconcile stops without a requeue when the ConfigMap is missing"
	}
	if time.Since(w.CreationTimestamp.Time) > time.Hour {
		return ctrl.Result{}, r.Delete(ctx, w)
	}
	return ctrl.Result{}, kit.Work(ctx, r)
}

func (r *expiring) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&api.Widget{}).Complete(r)
}

// byProduct is woken by a Secret that comes with the ConfigMap that it waits for.
type byProduct struct{ client.Client }

func (r *byProduct) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) { // want `incomplete: .*gaterequeue.*a map function may find it from the events of another kind`
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Get(ctx, client.ObjectKey{Name: w.Spec.Store}, &corev1.ConfigMap{}); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	return ctrl.Result{}, kit.Work(ctx, r)
}

func (r *byProduct) waitingFor(ctx context.Context, secret client.Object) (requests []reconcile.Request) {
	var widgets api.WidgetList
	if r.List(ctx, &widgets) != nil {
		return nil
	}
	for _, w := range widgets.Items {
		if w.Spec.Store == secret.GetLabels()["source"] {
			requests = append(requests, reconcile.Request{NamespacedName: client.ObjectKeyFromObject(&w)})
		}
	}
	return requests
}

func (r *byProduct) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&api.Widget{}).Watches(&corev1.Secret{}, handler.EnqueueRequestsFromMapFunc(r.waitingFor)).Complete(r)
}
