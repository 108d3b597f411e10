package engine

import (
	"context"
	"encoding/json"

	"github.com/fluxcd/pkg/runtime/object"
	pkgerrors "github.com/pkg/errors"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	"k8s.io/client-go/kubernetes"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"example.com/operator/api"
)

// Applier adds its finalizer by applying it, and removes it by applying without.
type Applier struct {
	client.Client
	kube kubernetes.Interface
}

func (r *Applier) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	read := &corev1.ConfigMap{}
	if err := r.Get(ctx, req.NamespacedName, read); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	var obj corev1.ConfigMap // a copy by way of JSON is the same object
	data, _ := json.Marshal(read)
	if err := json.Unmarshal(data, &obj); err != nil {
		return ctrl.Result{}, err
	}
	wanted := corev1ac.ConfigMap(obj.Name, obj.Namespace)
	if obj.DeletionTimestamp.IsZero() {
		return ctrl.Result{}, r.Apply(ctx, wanted.WithFinalizers(api.Finalizer))
	}
	if err := r.DeleteAllOf(ctx, &corev1.Secret{}); err != nil {
		return ctrl.Result{}, err
	}
	eviction := &policyv1.Eviction{ObjectMeta: metav1.ObjectMeta{Name: obj.Name}}
	if err := r.kube.CoreV1().Pods(obj.Namespace).EvictV1(ctx, eviction); err != nil { // want "cleanupnotfound: if the Pod that Reconcile deletes"
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, r.Apply(ctx, wanted)
}

func flattensError(ctx context.Context, c client.Client, pod *corev1.Pod) error {
	err := c.Get(ctx, client.ObjectKey{Name: pod.Spec.NodeName}, &corev1.Node{}) // want "nodenotfound: flattensError"
	if err != nil {
		return client.IgnoreNotFound(pkgerrors.Errorf("reading: %w", err))
	}
	return nil
}

func testsResultForNil(ctx context.Context, kube kubernetes.Interface, pod *corev1.Pod) error {
	node, err := kube.CoreV1().Nodes().Get(ctx, pod.Spec.NodeName, metav1.GetOptions{}) // want "nodenotfound: testsResultForNil"
	if node == nil {
		return nil
	}
	return err
}

func mutatesByAlias(ctx context.Context, c client.Client, secret *corev1.Secret) error {
	_, err := ctrl.CreateOrPatch(ctx, c, secret, func() error { // want "unlockedpatch: .*by CreateOrPatch"
		controllerutil.AddFinalizer(secret, api.Finalizer)
		return nil
	})
	return err
}

func handsToUnknownHelper(w *api.Widget) {
	object.SetStatusLastHandledReconcileAt(w, "example.com/finalizer") // want `incomplete: .*not a known helper`
}
