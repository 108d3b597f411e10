package engine

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"example.com/operator/api"
	"example.com/operator/kit"
)

type bySetting struct {
	client.Client
	lenient bool
}

func (r *bySetting) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	lenient := false
	if r.lenient {
		lenient = true
	}
	if w.DeletionTimestamp.IsZero() {
		return ctrl.Result{}, nil
	}
	err := r.Get(ctx, client.ObjectKey{Name: w.Spec.Store}, &api.Store{}) // want "cleanupnotfound"
	if err != nil && !(lenient && apierrors.IsNotFound(err)) {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, kit.Release(ctx, r, w)
}

type byObject struct{ client.Client }

func (r *byObject) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	unused := false
	if w.Status.Size == 0 {
		unused = true
	}
	if w.DeletionTimestamp.IsZero() {
		return ctrl.Result{}, nil
	}
	err := r.Get(ctx, client.ObjectKey{Name: w.Spec.Store}, &api.Store{})
	if err != nil && !(unused && apierrors.IsNotFound(err)) {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, kit.Release(ctx, r, w)
}

type failing struct {
	client.Client
	cloud kit.Cloud
}

func (r *failing) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	if w.Status.Phase == "Failed" {
		return ctrl.Result{}, nil
	}
	if err := r.Get(ctx, client.ObjectKey{Name: w.Spec.Store}, &api.Store{}); apierrors.IsNotFound(err) {
		w.Status.Phase = "Failed" // it gives up, and does not wait
		return ctrl.Result{}, r.Status().Update(ctx, w)
	} else if err != nil {
		return ctrl.Result{}, err
	}
	if err := r.Get(ctx, client.ObjectKey{Name: w.Spec.Class}, &corev1.Secret{}); apierrors.IsNotFound(err) {
		w.Status.Phase = "Pending"
		return ctrl.Result{}, r.Status().Update(ctx, w) // want "gaterequeue: .* the Secret to exist"
	} else if err != nil {
		return ctrl.Result{}, err
	}
	if err := kit.Work(ctx, r); err != nil {
		return ctrl.Result{}, err
	}
	if busy, _ := r.cloud.Ready(ctx, w.Name); busy {
		return ctrl.Result{RequeueAfter: time.Minute}, nil
	}
	return ctrl.Result{}, nil // the normal end
}

type agent struct {
	client.Client
	nodeName string
}

func (r *agent) refresh(ctx context.Context, node *corev1.Node) error {
	latest := &corev1.Node{}
	if err := r.Get(ctx, client.ObjectKeyFromObject(node), latest); err != nil {
		return err
	}
	*node = *latest
	return nil
}

func (r *agent) Reconcile(ctx context.Context, _ ctrl.Request) (ctrl.Result, error) {
	node := &corev1.Node{}
	if err := r.Get(ctx, client.ObjectKey{Name: r.nodeName}, node); err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, r.refresh(ctx, node)
}

// Gadget has a field that can change, with the name of one in a Widget that cannot.
type Gadget struct {
	metav1.TypeMeta
	metav1.ObjectMeta
	Spec struct{ Adopted bool }
}

func (g *Gadget) DeepCopyObject() runtime.Object { out := *g; return &out }

type namesake struct{ client.Client }

func (r *namesake) Reconcile(ctx context.Context, g *Gadget) (ctrl.Result, error) {
	if g.Spec.Adopted {
		return ctrl.Result{}, nil // want "exitbeforedeletion"
	}
	if !g.DeletionTimestamp.IsZero() && controllerutil.RemoveFinalizer(g, api.Finalizer) {
		return ctrl.Result{}, r.Update(ctx, g)
	}
	return ctrl.Result{}, nil
}
