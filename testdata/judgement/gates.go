// Package judgement holds pairs that look alike, and of which one is a defect.
package judgement

import (
	"context"
	"errors"
	"fmt"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/operator/api"
	"example.com/operator/kit"
)

// forgetful means to return the error of the read, but has overwritten it.
type forgetful struct{ client.Client }

func (r *forgetful) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	if err := r.Get(ctx, client.ObjectKey{Name: w.Spec.Store}, &api.Store{}); err != nil {
		w.Status.Phase = "Broken"
		if err = r.Status().Update(ctx, w); err != nil {
			return ctrl.Result{}, fmt.Errorf("saving: %w", err)
		}
		return ctrl.Result{}, err // want "gaterequeue: Reconcile waits for the Store to exist"
	}
	return ctrl.Result{}, kit.Work(ctx, r)
}

// staged names the one phase in which it waits.
type staged struct{ client.Client }

func (r *staged) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	bound, err := r.isBound(ctx, w)
	if err != nil {
		return ctrl.Result{}, err
	}
	if !bound {
		return ctrl.Result{}, nil // want "gaterequeue: Reconcile waits for the status of the PersistentVolumeClaim"
	}
	return ctrl.Result{}, kit.Work(ctx, r)
}

func (r *staged) isBound(ctx context.Context, w *api.Widget) (bool, error) {
	var claim corev1.PersistentVolumeClaim
	if err := r.Get(ctx, client.ObjectKeyFromObject(w), &claim); err != nil {
		return false, err
	}
	if claim.Status.Phase == corev1.ClaimBound {
		return true, nil
	}
	if claim.Status.Phase == corev1.ClaimPending {
		return false, nil
	}
	return false, fmt.Errorf("the claim is %s", claim.Status.Phase)
}

// classifying has decided that a missing Store is final.
type classifying struct{ client.Client }

var errRetired = errors.New("the store is retired")

func (r *classifying) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	if err := r.checkStore(ctx, w); errors.Is(err, errRetired) {
		return ctrl.Result{}, nil
	} else if err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, kit.Work(ctx, r)
}

func (r *classifying) checkStore(ctx context.Context, w *api.Widget) error {
	err := r.Get(ctx, client.ObjectKey{Name: w.Spec.Store}, &api.Store{})
	if apierrors.IsNotFound(err) {
		return errRetired
	}
	return err
}

// recording tests a status field that it sets itself.
type recording struct{ client.Client }

func (r *recording) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	if w.Spec.Size == 0 && w.Status.Ready {
		return ctrl.Result{}, r.Delete(ctx, w)
	}
	if w.Spec.Size > 0 {
		w.Status.Ready = true
		if err := r.Status().Update(ctx, w); err != nil {
			return ctrl.Result{}, err
		}
	}
	return ctrl.Result{}, nil
}

// delegating asks code out of view, which may only look at the Deployment that it watches.
type delegating struct {
	client.Client
	probe kit.Cloud
}

func (r *delegating) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) { // want "incomplete: .* may only read a kind that is watched"
	if ready, err := r.probe.Ready(ctx, w.Name); err != nil || !ready {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, kit.Work(ctx, r)
}

func setUpGates(mgr ctrl.Manager) error {
	c := mgr.GetClient()
	return errors.Join(
		ctrl.NewControllerManagedBy(mgr).For(&api.Widget{}).Complete(reconcile.AsReconciler(c, &forgetful{c})),
		ctrl.NewControllerManagedBy(mgr).For(&api.Widget{}).Complete(reconcile.AsReconciler(c, &staged{c})),
		ctrl.NewControllerManagedBy(mgr).For(&api.Widget{}).Complete(reconcile.AsReconciler(c, &classifying{c})),
		ctrl.NewControllerManagedBy(mgr).For(&api.Widget{}).Owns(&appsv1.Deployment{}).Complete(reconcile.AsReconciler(c, &delegating{Client: c})),
	)
}

// shrugging drops all that a helper returns, so no error overrules its delay.
type shrugging struct{ client.Client }

func (r *shrugging) Reconcile(ctx context.Context, _ *api.Widget) (ctrl.Result, error) {
	if _, err := r.tidy(ctx); err != nil {
		ctrl.LoggerFrom(ctx).Error(err, "tidying")
	}
	return ctrl.Result{}, kit.Work(ctx, r)
}

func (r *shrugging) tidy(ctx context.Context) (ctrl.Result, error) {
	if err := r.DeleteAllOf(ctx, &corev1.Pod{}); err != nil {
		return ctrl.Result{RequeueAfter: time.Minute}, err
	}
	return ctrl.Result{}, nil
}

// lasting is done when the spec sets no time to live, although that is worked out with the status.
type lasting struct{ client.Client }

func (r *lasting) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	if expiry := w.Status.Size * w.Spec.Size; expiry == 0 {
		return ctrl.Result{}, nil
	}
	return ctrl.Result{}, r.Delete(ctx, w)
}
