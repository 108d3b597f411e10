package finalizerwipe

import (
	"context"
	"encoding/json"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"example.com/operator/api"
)

const sentOutOfView = `{"metadata":{"finalizers":null}}` // want `finalizerwipe: this patch body sets "finalizers" to null`

var bare = []byte("{ \"finalizers\" :" + " null }") // want "finalizerwipe"

const emptied = `{"metadata": {"finalizers": []}}`

func constantBody(ctx context.Context, c client.Client, w *api.Widget) error {
	return c.Patch(ctx, w, client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"finalizers":null}}`+" "))) // want "finalizerwipe: constantBody sends a patch that replaces the whole finalizer list of w"
}

func namedBody(ctx context.Context, c client.Client, w *api.Widget) error {
	return c.Patch(ctx, w, client.RawPatch(types.MergePatchType, []byte(emptied))) // want "finalizerwipe"
}

func formatted(ctx context.Context, c client.Client, w *api.Widget, name string) error {
	body := fmt.Sprintf(`{"metadata":{"finalizers":[%q]}}`, name)
	return c.Patch(ctx, w, client.RawPatch(types.MergePatchType, []byte(body))) // want "finalizerwipe"
}

func mapped(ctx context.Context, c client.Client, w *api.Widget) error {
	body, _ := json.Marshal(map[string]map[string][]string{"metadata": {"finalizers": nil}})
	return c.Patch(ctx, w, client.RawPatch(types.MergePatchType, body)) // want "finalizerwipe"
}

type metadata struct {
	Finalizers []string `json:"finalizers"`
}

func structured(ctx context.Context, c client.Client, w *api.Widget) error {
	body, _ := json.Marshal(struct {
		Metadata metadata `json:"metadata"`
	}{metadata{}})
	return c.Patch(ctx, w, client.RawPatch(types.MergePatchType, body)) // want "finalizerwipe"
}

func wholePath(ctx context.Context, cs kubernetes.Interface, name string) error {
	body := []byte(`[{"op": "remove", "path": "/metadata/finalizers"}]`)
	_, err := cs.CoreV1().Pods("").Patch(ctx, name, types.JSONPatchType, body, metav1.PatchOptions{}) // want "finalizerwipe"
	return err
}

func ownNameIsPlain(ctx context.Context, c client.Client, w *api.Widget) error {
	if !controllerutil.ContainsFinalizer(w, api.Finalizer) {
		return nil
	}
	base := w.DeepCopy()
	w.SetFinalizers(nil) // want "finalizerwipe: ownNameIsPlain replaces the whole finalizer list of w"
	return c.Patch(ctx, w, client.MergeFrom(base))
}

func ownNameOnly(ctx context.Context, c client.Client, w *api.Widget) error {
	w.Finalizers = []string{api.Finalizer} // want "finalizerwipe"
	return c.Update(ctx, w)
}

func savedByDefer(ctx context.Context, c client.Client, w *api.Widget) (err error) {
	defer func() { err = c.Update(ctx, w) }()
	w.Finalizers = w.Finalizers[:0] // want "finalizerwipe"
	return nil
}

type unguarded struct{ client.Client }

func (r *unguarded) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	var w api.Widget
	if err := r.Get(ctx, req.NamespacedName, &w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if !w.DeletionTimestamp.IsZero() {
		w.ObjectMeta.Finalizers = []string{} // want "finalizerwipe"
		return ctrl.Result{}, r.Update(ctx, &w)
	}
	if controllerutil.AddFinalizer(&w, api.Finalizer) {
		return ctrl.Result{}, r.Update(ctx, &w)
	}
	return ctrl.Result{}, nil
}

func nested(ctx context.Context, c client.Client, u *unstructured.Unstructured) error {
	unstructured.RemoveNestedField(u.Object, "metadata", "finalizers") // want "finalizerwipe"
	return c.Update(ctx, u)
}

func newMetadata(ctx context.Context, c client.Client, w *api.Widget) error {
	w.ObjectMeta = metav1.ObjectMeta{Name: w.Name, ResourceVersion: w.ResourceVersion} // want "finalizerwipe"
	return c.Update(ctx, w)
}

func store(ctx context.Context, c client.Client, w *api.Widget, names []string) error {
	w.Finalizers = names
	return c.Update(ctx, w)
}

func callersChoice(ctx context.Context, c client.Client, w *api.Widget) error {
	return store(ctx, c, w, nil) // want "finalizerwipe: callersChoice"
}

func appendedBytes(ctx context.Context, c client.Client, w *api.Widget) error {
	body := fmt.Appendf(nil, `{"metadata":{"finalizers":["%s"]}}`, w.Spec.Class)
	return c.Patch(ctx, w, client.RawPatch(types.MergePatchType, body)) // want "finalizerwipe"
}

// With two names of its own, it is not known what is to go, so there is no fix.
func twoOwnNames(ctx context.Context, c client.Client, w *api.Widget) error {
	if controllerutil.ContainsFinalizer(w, api.Legacy) {
		println("cleaning up")
	}
	if !controllerutil.ContainsFinalizer(w, api.Finalizer) {
		return nil
	}
	w.Finalizers = nil // want "finalizerwipe"
	return c.Update(ctx, w)
}
