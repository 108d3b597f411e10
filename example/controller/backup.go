// Package controller is a small operator with a bug of each core kind.
// It backs up the volumes of each labelled Pod, and cleans up when the Pod goes.
package controller

import (
	"context"
	"fmt"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
)

const finalizer = "example.com/backup"

// Backups reconciles Pods.
type Backups struct{ client.Client }

// SetupWithManager registers the controller.
func (r *Backups) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).
		For(&corev1.Pod{}).
		WithEventFilter(predicate.GenerationChangedPredicate{}).
		Complete(r)
}

// Reconcile starts one backup Job for a Pod once it runs.
func (r *Backups) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	pod := &corev1.Pod{}
	if err := r.Get(ctx, req.NamespacedName, pod); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if !pod.DeletionTimestamp.IsZero() && controllerutil.ContainsFinalizer(pod, finalizer) {
		return ctrl.Result{}, r.release(ctx, pod)
	}
	if err := r.hold(ctx, pod); err != nil {
		return ctrl.Result{}, err
	}
	if pod.Status.Phase != corev1.PodRunning {
		return ctrl.Result{}, nil
	}
	job := &batchv1.Job{ObjectMeta: metav1.ObjectMeta{Namespace: pod.Namespace, Name: pod.Name}}
	return ctrl.Result{}, client.IgnoreAlreadyExists(r.Create(ctx, job))
}

func (r *Backups) hold(ctx context.Context, pod *corev1.Pod) error {
	base := pod.DeepCopy()
	controllerutil.AddFinalizer(pod, finalizer)
	return r.Patch(ctx, pod, client.MergeFrom(base))
}

func (r *Backups) release(ctx context.Context, pod *corev1.Pod) error {
	node := &corev1.Node{}
	if err := r.Get(ctx, client.ObjectKey{Name: pod.Spec.NodeName}, node); err != nil {
		return fmt.Errorf("reading the node: %w", err)
	}
	delete(node.Labels, "example.com/backing-up")
	if err := r.Update(ctx, node); err != nil {
		return err
	}
	pod.SetFinalizers(nil)
	return r.Update(ctx, pod)
}
