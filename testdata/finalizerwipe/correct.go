package finalizerwipe

import (
	"context"
	"errors"
	"reflect"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"example.com/operator/api"
	"example.com/operator/kit"
	"example.com/operator/kit/lists"
)

const help = `run kubectl patch -p '{"metadata":{"finalizers":null}}' to force it`

func advice() error {
	ctrl.Log.Info(`{"metadata":{"finalizers": null}}`)
	return errors.New(`{"metadata": {"finalizers":null}}`)
}

func cloned(ctx context.Context, c client.Client, w *api.Widget) error {
	clone := w.DeepCopy()
	clone.SetFinalizers(nil)
	return c.Create(ctx, clone)
}

func alike(a, b api.Widget) bool {
	a.Finalizers, b.Finalizers = nil, nil
	return reflect.DeepEqual(a, b)
}

func comparedByValue(ctx context.Context, c client.Client, w *api.Widget) error {
	if alike(*w, api.Widget{}) {
		return nil
	}
	return c.Update(ctx, w)
}

func normalised(ctx context.Context, c client.Client, w *api.Widget) error {
	if !kit.Held(w, api.Finalizer) {
		return nil
	}
	rest := lists.Without(w.Finalizers, api.Finalizer)
	if len(rest) == 0 {
		rest = nil
	}
	w.Finalizers = rest
	return c.Update(ctx, w)
}

func refilled(ctx context.Context, c client.Client, w *api.Widget) error {
	if !kit.Held(w, api.Finalizer) {
		return nil
	}
	kept := w.Finalizers[:0]
	for _, name := range w.Finalizers {
		if !strings.HasPrefix(name, "example.com/") {
			kept = append(kept, name)
		}
	}
	w.Finalizers = kept // want `incomplete: .*finalizerwipe.*a test of the finalizer list cannot be read`
	return c.Update(ctx, w)
}

func strategicEmpty(ctx context.Context, c client.Client, pod *corev1.Pod) error {
	return c.Patch(ctx, pod, client.RawPatch(types.StrategicMergePatchType, []byte(emptied))) // want "unsavedfinalizer: .*removes none"
}

func tested(ctx context.Context, c client.Client, w *api.Widget) error {
	body := `[{"op":"test","path":"/metadata/finalizers","value":null},{"op":"add","path":"/metadata/finalizers","value":["example.com/cleanup"]}]`
	return c.Patch(ctx, w, client.RawPatch(types.JSONPatchType, []byte(body)))
}

func namespaceSpec(ctx context.Context, c client.Client, ns *corev1.Namespace) error {
	ns.Spec.Finalizers = nil
	return c.Update(ctx, ns)
}

var force = client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"finalizers":  null}}`))

func Uninstall(ctx context.Context, c client.Client, w *api.Widget) error {
	if err := c.Delete(ctx, w); err != nil {
		return err
	}
	return c.Patch(ctx, w, force)
}

func onlyWhenNew(ctx context.Context, c client.Client, child *corev1.ConfigMap) error {
	_, err := controllerutil.CreateOrUpdate(ctx, c, child, func() error {
		if child.CreationTimestamp.IsZero() {
			child.Finalizers = []string{api.Finalizer} // want `incomplete: .*finalizerwipe.*a test tells whether the object exists yet`
		}
		return nil
	})
	return err
}

func keptOutOfTheDiff(ctx context.Context, c client.Client, w *api.Widget) error {
	base, next := w.DeepCopy(), w.DeepCopy()
	base.Finalizers, next.Finalizers = nil, nil
	next.Spec.Size++
	return c.Patch(ctx, next, client.MergeFrom(base))
}
