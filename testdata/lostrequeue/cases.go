package lostrequeue

import (
	"context"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/operator/api"
	"example.com/operator/kit"
)

const (
	poll time.Duration = 30
	soon               = 5 * time.Second
)

var later = ctrl.Result{RequeueAfter: time.Minute}

type faulty struct{ client.Client }

func (r *faulty) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	if err := kit.Work(ctx, r); err != nil {
		return later, fmt.Errorf("working: %w", err) // want "lostrequeue: Reconcile returns RequeueAfter with an error"
	}
	if w.Spec.Size == 1 {
		return ctrl.Result{RequeueAfter: 10}, nil // want "lostrequeue: RequeueAfter: 10 is 10ns"
	}
	if w.Spec.Size == 2 {
		return ctrl.Result{RequeueAfter: 0}, nil // want "lostrequeue: RequeueAfter: 0 asks for no requeue"
	}
	var result ctrl.Result
	result.RequeueAfter = poll // want "lostrequeue: RequeueAfter: poll is 30ns"
	return result, nil
}

func step(ctx context.Context, c client.Client) (ctrl.Result, error) {
	if err := kit.Work(ctx, c); err != nil {
		return later, err
	}
	return ctrl.Result{}, nil
}

type correct struct{ client.Client }

func (r *correct) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); apierrors.IsNotFound(err) {
		return ctrl.Result{RequeueAfter: 0}, nil
	}
	if result, err := step(ctx, r); err != nil {
		return result, nil // the caller keeps the delay and drops the error
	}
	if w.Spec.Size == 1 {
		return ctrl.Result{RequeueAfter: time.Nanosecond}, nil
	}
	return ctrl.Result{RequeueAfter: soon}, kit.Work(ctx, r)
}

func fetch(ctx context.Context, c client.Client) (ctrl.Result, error) {
	if err := kit.Work(ctx, c); err != nil {
		return ctrl.Result{RequeueAfter: time.Minute}, err // want "lostrequeue: fetch"
	}
	return ctrl.Result{}, nil
}

type passesOn struct{ client.Client }

func (r *passesOn) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	if result, err := fetch(ctx, r); err != nil {
		return result, err
	}
	return ctrl.Result{}, nil
}

type throughKit struct{ client.Client }

func (r *throughKit) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	if err := kit.Work(ctx, r); err != nil {
		return kit.After(time.Minute, err) // want "lostrequeue: Reconcile returns RequeueAfter with an error"
	}
	result := ctrl.Result{RequeueAfter: 30}
	result.RequeueAfter *= time.Second
	return result, nil
}
