package judgement

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"example.com/operator/api"
)

// undoing puts its copy back as it was when the write fails.
type undoing struct{ client.Client }

func (r *undoing) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if w.DeletionTimestamp != nil && controllerutil.RemoveFinalizer(w, api.Finalizer) {
		if err := r.Update(ctx, w); err != nil {
			controllerutil.AddFinalizer(w, api.Finalizer)
			return ctrl.Result{}, err
		}
	}
	return ctrl.Result{}, nil
}

// claiming uses one helper both for new Pods and to relabel those that it holds.
type claiming struct{ client.Client }

func (r *claiming) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	var fresh, held corev1.Pod
	if err := r.Get(ctx, client.ObjectKey{Name: w.Spec.Store}, &held); err != nil {
		return ctrl.Result{}, err
	}
	if controllerutil.ContainsFinalizer(&held, "example.com/claimed") {
		return ctrl.Result{}, r.claim(ctx, &held, w.Name)
	}
	if err := r.Get(ctx, client.ObjectKey{Name: w.Spec.Class}, &fresh); err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, r.claim(ctx, &fresh, w.Name) // want "deletionfallthrough: Reconcile can add a finalizer while the Pod is being deleted"
}

func (r *claiming) claim(ctx context.Context, pod *corev1.Pod, owner string) error {
	pod.Labels["owner"] = owner
	controllerutil.AddFinalizer(pod, "example.com/claimed")
	return r.Update(ctx, pod)
}

// clinging cleans up and saves, but has lost the removal between the two.
type clinging struct{ client.Client }

func (r *clinging) Reconcile(ctx context.Context, store *api.Store) (ctrl.Result, error) {
	if store.DeletionTimestamp != nil {
		if err := r.DeleteAllOf(ctx, &corev1.Pod{}); err != nil {
			return ctrl.Result{}, err
		}
		return ctrl.Result{}, r.Update(ctx, store)
	}
	if controllerutil.AddFinalizer(store, "example.com/pods") { // want "finalizermismatch: .* the cleanup never removes it"
		return ctrl.Result{}, r.Update(ctx, store)
	}
	return ctrl.Result{}, nil
}

// releasing can bring back an entry, but drop none: nobody adds to a deleting object.
type releasing struct{ client.Client }

func (r *releasing) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	if w.DeletionTimestamp == nil {
		return ctrl.Result{}, nil
	}
	return ctrl.Result{}, Release(ctx, r, w)
}

func Release(ctx context.Context, c client.Client, w *api.Widget) error {
	before := w.DeepCopy()
	if !controllerutil.RemoveFinalizer(w, api.Finalizer) {
		return nil
	}
	return c.Patch(ctx, w, client.MergeFrom(before)) // want "unlockedpatch: .* lists one that another controller has removed, and the write is refused"
}

// replacing overwrites a ConfigMap that something else has made.
type replacing struct{ client.Client }

func (r *replacing) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	var live, next corev1.ConfigMap
	if err := r.Get(ctx, client.ObjectKey{Name: "settings"}, &live); err != nil {
		return ctrl.Result{}, err
	}
	next.Name, next.Data = live.Name, map[string]string{"class": w.Spec.Class}
	next.ResourceVersion = live.ResourceVersion // want "finalizerwipe: Reconcile updates a live object"
	return ctrl.Result{}, r.Update(ctx, &next)
}

// providing holds a ConfigMap that the same call may create.
type providing struct{ client.Client }

func (r *providing) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	settings := &corev1.ConfigMap{}
	settings.Name = w.Name
	_, err := controllerutil.CreateOrUpdate(ctx, r, settings, func() error {
		controllerutil.AddFinalizer(settings, "example.com/settings")
		return nil
	})
	return ctrl.Result{}, err
}

// upserting saves by one helper, which creates only what was never read.
type upserting struct{ client.Client }

func (r *upserting) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	w.Finalizers = []string{"example.com/only"} // want "finalizerwipe: Reconcile replaces the whole finalizer list"
	return ctrl.Result{}, r.upsert(ctx, w)
}

func (r *upserting) upsert(ctx context.Context, w *api.Widget) error {
	if w.CreationTimestamp.IsZero() {
		return r.Create(ctx, w)
	}
	return r.Update(ctx, w)
}
