package strict

import (
	"context"
	"errors"

	"github.com/fluxcd/pkg/runtime/patch"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/operator/api"
	"example.com/operator/kit"
)

// Nothing here is reported by default.

func helperPatch(ctx context.Context, c client.Client, w *api.Widget) error {
	saver := patch.NewSerialPatcher(w, c)
	controllerutil.AddFinalizer(w, api.Finalizer)
	return saver.Patch(ctx, w) // want "unlockedpatch: .* by a patch helper"
}

func strategicRemoval(ctx context.Context, c client.Client, pod *corev1.Pod) error {
	base := pod.DeepCopy()
	if controllerutil.RemoveFinalizer(pod, api.Finalizer) {
		return c.Patch(ctx, pod, client.StrategicMergeFrom(base)) // want "unlockedpatch: .* strategically"
	}
	return nil
}

type watched struct{ client.Client }

func (r *watched) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	if !w.Status.Ready {
		return ctrl.Result{}, nil // want "gaterequeue: .* only a watch wakes it"
	}
	if err := kit.Work(ctx, r); err != nil { // want "deletionfallthrough: .* without testing whether"
		return ctrl.Result{Requeue: true}, err // want "lostrequeue: Reconcile returns Requeue with"
	}
	return ctrl.Result{}, nil
}

func (r *watched) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&api.Widget{}).Complete(reconcile.AsReconciler(r, r))
}

type surroundings struct {
	client.Client
	cloud kit.Cloud
}

func (r *surroundings) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	if metav1.GetControllerOf(w) == nil {
		return ctrl.Result{}, nil // want "exitbeforedeletion: .* has no owner"
	}
	installation := &api.Store{}
	if err := r.Get(ctx, client.ObjectKey{Name: "default"}, installation); err != nil { // want "cleanupnotfound"
		return ctrl.Result{}, err
	}
	if err := r.Get(ctx, client.ObjectKey{Name: installation.Spec.Class}, &corev1.ConfigMap{}); err != nil { // want "cleanupnotfound"
		return ctrl.Result{}, err
	}
	if w.DeletionTimestamp.IsZero() {
		if controllerutil.AddFinalizer(w, api.Finalizer) {
			return ctrl.Result{}, r.Update(ctx, w)
		}
		return ctrl.Result{}, nil
	}
	if err := r.Get(ctx, client.ObjectKey{Name: "login"}, &corev1.Secret{}); err != nil { // want "cleanupnotfound: if the Secret"
		return ctrl.Result{}, err
	}
	var pods corev1.PodList
	if err := errors.Join(r.cloud.Destroy(ctx, w.Name), r.List(ctx, &pods)); err != nil {
		return ctrl.Result{}, err
	}
	for i := range pods.Items {
		if err := r.Delete(ctx, &pods.Items[i]); err != nil { // want "cleanupnotfound: if the Pod that Reconcile deletes"
			return ctrl.Result{}, err
		}
	}
	return ctrl.Result{}, kit.Release(ctx, r, w)
}
