package cleanupnotfound

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/operator/api"
	"example.com/operator/kit"
)

func dropService(ctx context.Context, c client.Client, w *api.Widget) error {
	return fmt.Errorf("service: %w", c.Delete(ctx, &corev1.Service{ObjectMeta: metav1.ObjectMeta{Name: w.Name}}))
}

func absorbedByCaller(ctx context.Context, c client.Client, w *api.Widget) error {
	if err := dropService(ctx, c, w); client.IgnoreNotFound(err) != nil {
		return err
	}
	return kit.Release(ctx, c, w)
}

type releasesEitherWay struct{ client.Client }

func (r *releasesEitherWay) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	if err := r.Get(ctx, client.ObjectKey{Name: w.Spec.Store}, &api.Store{}); apierrors.IsNotFound(err) {
		return ctrl.Result{}, kit.Release(ctx, r, w)
	} else if err != nil {
		return ctrl.Result{}, err
	}
	if !w.DeletionTimestamp.IsZero() {
		return ctrl.Result{}, kit.Release(ctx, r, w)
	}
	return ctrl.Result{}, kit.Work(ctx, r)
}

type onlyWhileLive struct{ client.Client }

func (r *onlyWhileLive) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	if !w.DeletionTimestamp.IsZero() {
		if err := r.Get(ctx, client.ObjectKey{Name: w.Namespace}, &corev1.Namespace{}); err != nil {
			return ctrl.Result{}, err
		}
		return ctrl.Result{}, kit.Release(ctx, r, w)
	}
	return ctrl.Result{}, r.Get(ctx, client.ObjectKey{Name: w.Spec.Store}, &api.Store{})
}

func syncByKey(ctx context.Context, c client.Client, key client.ObjectKey, cached *api.Widget) error {
	if err := c.Get(ctx, key, &api.Widget{}); err != nil {
		return client.IgnoreNotFound(err)
	}
	return kit.Release(ctx, c, cached)
}

type volumes interface {
	Destroy(ctx context.Context, name string) error
}

// dialling cannot clean up without the object that says where the other system is.
type dialling struct {
	client.Client
	dial func(address string) volumes
}

func (r *dialling) connect(ctx context.Context, w *api.Widget) (volumes, error) {
	endpoint := &corev1.ConfigMap{}
	if err := r.Get(ctx, client.ObjectKey{Name: w.Spec.Store}, endpoint); err != nil {
		return nil, err
	}
	return r.dial(endpoint.Data["address"]), nil
}

func (r *dialling) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	system, err := r.connect(ctx, w)
	if err != nil {
		return ctrl.Result{}, err
	}
	if !w.DeletionTimestamp.IsZero() {
		if err := system.Destroy(ctx, w.Name); err != nil {
			return ctrl.Result{}, err
		}
		return ctrl.Result{}, kit.Release(ctx, r, w)
	}
	return ctrl.Result{}, kit.Work(ctx, r)
}

// flagged notes the deletion early, and reads a fixture of the installation before it acts on that.
type flagged struct{ client.Client }

func (r *flagged) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	leaving := false
	if !w.DeletionTimestamp.IsZero() {
		leaving = true
	}
	if err := r.Get(ctx, client.ObjectKey{Name: "settings"}, &corev1.ConfigMap{}); err != nil {
		return ctrl.Result{}, err
	}
	if leaving {
		return ctrl.Result{}, kit.Release(ctx, r, w)
	}
	return ctrl.Result{}, kit.Work(ctx, r)
}
