// Package controller is one twin of the proof of deletiondenied.
package controller

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"
)

// Reconciler takes its finalizer off a deleting ConfigMap, and validates that each has a Secret of the same name.
type Reconciler struct{ client.Client }

// Reconcile implements reconcile.Reconciler.
func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	obj := &corev1.ConfigMap{}
	if err := r.Get(ctx, req.NamespacedName, obj); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if obj.DeletionTimestamp.IsZero() || !controllerutil.RemoveFinalizer(obj, "example.com/ours") {
		return ctrl.Result{}, nil
	}
	return ctrl.Result{}, r.Update(ctx, obj)
}

// ValidateCreate implements admission.Validator.
func (*Reconciler) ValidateCreate(context.Context, *corev1.ConfigMap) (admission.Warnings, error) {
	return nil, nil
}

// ValidateUpdate implements admission.Validator.
func (r *Reconciler) ValidateUpdate(ctx context.Context, _, obj *corev1.ConfigMap) (admission.Warnings, error) {
	return nil, r.Get(ctx, client.ObjectKeyFromObject(obj), &corev1.Secret{})
}

// ValidateDelete implements admission.Validator.
func (*Reconciler) ValidateDelete(context.Context, *corev1.ConfigMap) (admission.Warnings, error) {
	return nil, nil
}
