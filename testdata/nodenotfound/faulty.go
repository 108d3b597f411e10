package nodenotfound

import (
	"context"
	"errors"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	kerrors "k8s.io/apimachinery/pkg/util/errors"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	listers "k8s.io/client-go/listers/core/v1"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"example.com/operator/api"
	"example.com/operator/kit"
)

func label(ctx context.Context, c client.Client, name string) error {
	node := &corev1.Node{}
	if err := c.Get(ctx, client.ObjectKey{Name: name}, node); err != nil { // want "nodenotfound: label fails when the Node has gone; unless its callers"
		return err
	}
	return c.Update(ctx, node)
}

type pods struct{ client.Client }

func (r *pods) Reconcile(ctx context.Context, pod *corev1.Pod) (ctrl.Result, error) {
	if pod.DeletionTimestamp == nil {
		return ctrl.Result{}, nil
	}
	if err := r.unlabel(ctx, pod.Spec.NodeName); client.IgnoreNotFound(err) != nil {
		return ctrl.Result{}, err
	}
	if controllerutil.RemoveFinalizer(pod, api.Finalizer) {
		return ctrl.Result{}, r.Update(ctx, pod)
	}
	return ctrl.Result{}, nil
}

func (r *pods) unlabel(ctx context.Context, name string) error {
	var node corev1.Node
	if err := r.Get(ctx, types.NamespacedName{Name: name}, &node); err != nil { // want "nodenotfound: .* and the finalizer of the Pod is never removed"
		return fmt.Errorf("reading %s: %v", name, err)
	}
	return r.Update(ctx, &node)
}

type bothArmsFail struct{ client.Client }

func (r *bothArmsFail) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	err := r.Get(ctx, req.NamespacedName, &corev1.Node{}) // want "nodenotfound"
	switch {
	case apierrors.IsNotFound(err):
		return ctrl.Result{}, errors.New("no such node")
	case err != nil:
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, nil
}

type throughGetter struct{ client.Client }

func (r *throughGetter) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	_, err := kit.Node(ctx, r, w.Spec.Node) // want "nodenotfound: Reconcile"
	return ctrl.Result{}, err
}

type aggregated struct{ client.Client }

func (r *aggregated) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	var errs []error
	for _, name := range strings.Fields(w.Spec.Node) {
		if _, err := kit.Node(ctx, r, name); err != nil { // want "nodenotfound"
			errs = append(errs, err)
		}
	}
	return ctrl.Result{}, client.IgnoreNotFound(kerrors.NewAggregate(errs))
}

type worker struct {
	queue workqueue.TypedRateLimitingInterface[string]
	nodes listers.NodeLister
}

func (w *worker) next() {
	key, _ := w.queue.Get()
	if err := w.sync(key); err != nil {
		w.queue.AddRateLimited(key)
	}
}

func (w *worker) sync(key string) error {
	_, err := w.nodes.Get(key) // want "nodenotfound: sync"
	return err
}

func Drain(ctx context.Context, cs kubernetes.Interface, pod *corev1.Pod) error {
	_, err := cs.CoreV1().Nodes().Get(ctx, pod.Spec.NodeName, metav1.GetOptions{}) // want "nodenotfound"
	return err
}

type metadataOnly struct{ client.Client }

func (r *metadataOnly) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	node := &metav1.PartialObjectMetadata{}
	node.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("Node"))
	return ctrl.Result{}, r.Get(ctx, client.ObjectKey{Name: w.Spec.Node}, node) // want "nodenotfound"
}

func get[T any, P interface {
	*T
	client.Object
}](ctx context.Context, c client.Client, name string) (P, error) {
	obj := P(new(T))
	return obj, c.Get(ctx, client.ObjectKey{Name: name}, obj)
}

type generic struct{ client.Client }

func (r *generic) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	node, err := get[corev1.Node](ctx, r, w.Spec.Node) // want "nodenotfound"
	if err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, r.Update(ctx, node)
}

func Untyped(ctx context.Context, c dynamic.Interface, name string) error {
	_, err := c.Resource(corev1.SchemeGroupVersion.WithResource("nodes")).Get(ctx, name, metav1.GetOptions{}) // want "nodenotfound"
	return err
}
