package unlockedpatch

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"example.com/operator/api"
	"example.com/operator/kit"
	"example.com/operator/kit/lists"
)

func lockOf(w *api.Widget) client.Patch {
	options := []client.MergeFromOption{client.MergeFromWithOptimisticLock{}}
	return client.MergeFromWithOptions(w.DeepCopy(), options...)
}

func lockedByHelper(ctx context.Context, c client.Client, w *api.Widget) error {
	change := lockOf(w)
	if controllerutil.AddFinalizer(w, api.Finalizer) {
		return c.Patch(ctx, w, change)
	}
	return nil
}

func blankedVersion(ctx context.Context, c client.Client, w *api.Widget) error {
	return kit.Mutate(ctx, c, w, func() bool { return controllerutil.RemoveFinalizer(w, api.Finalizer) })
}

func unknownOptions(ctx context.Context, c client.Client, w *api.Widget, options ...client.MergeFromOption) error {
	base := w.DeepCopy()
	if controllerutil.AddFinalizer(w, api.Finalizer) { // want `incomplete: .*unlockedpatch.*the patch that is sent cannot be read`
		return c.Patch(ctx, w, client.MergeFromWithOptions(base, options...))
	}
	return nil
}

func versionByHand(ctx context.Context, c client.Client, w *api.Widget) error {
	metadata := map[string]any{"finalizers": lists.Without(w.Finalizers, api.Finalizer)}
	metadata["resourceVersion"] = w.ResourceVersion
	body, _ := json.Marshal(map[string]any{"metadata": metadata})
	return c.Patch(ctx, w, client.RawPatch(types.MergePatchType, body))
}

func testedEntry(ctx context.Context, c client.Client, w *api.Widget) error {
	for i, name := range w.Finalizers {
		if name == api.Finalizer {
			body := fmt.Sprintf(`[{"op":"test","path":"/metadata/finalizers/%[1]d","value":%[2]q},{"op":"remove","path":"/metadata/finalizers/%[1]d"}]`, i, name)
			return c.Patch(ctx, w, client.RawPatch(types.JSONPatchType, []byte(body)))
		}
	}
	return nil
}

func appended(ctx context.Context, c client.Client, w *api.Widget) error {
	return c.Patch(ctx, w, client.RawPatch(types.JSONPatchType, []byte(`[{"op":"add","path":"/metadata/finalizers/-","value":"`+api.Finalizer+`"}]`)))
}

func strategic(ctx context.Context, c client.Client, pod *corev1.Pod) error {
	base := pod.DeepCopy()
	if controllerutil.RemoveFinalizer(pod, api.Finalizer) {
		return c.Patch(ctx, pod, client.StrategicMergeFrom(base))
	}
	return nil
}

func applied(ctx context.Context, c client.Client, w *api.Widget) error {
	wanted := &api.Widget{ObjectMeta: metav1.ObjectMeta{Name: w.Name}}
	controllerutil.AddFinalizer(wanted, api.Finalizer)
	return c.Patch(ctx, wanted, client.Apply)
}

func labelsAfterFinalizer(ctx context.Context, c client.Client, w *api.Widget) error {
	if controllerutil.AddFinalizer(w, api.Finalizer) {
		if err := c.Update(ctx, w); err != nil {
			return err
		}
	}
	base := w.DeepCopy()
	w.Labels["seen"] = "true"
	return c.Patch(ctx, w, client.MergeFrom(base))
}

func reportedWhereItIsComplete(ctx context.Context, c client.Client, w *api.Widget) error {
	return kit.ReleaseLoosely(ctx, c, w)
}

func lockedOnlyIfNeeded(ctx context.Context, c client.Client, w *api.Widget) error {
	base := w.DeepCopy()
	w.Spec.Size++
	controllerutil.AddFinalizer(w, api.Finalizer)
	if slices.Equal(base.Finalizers, w.Finalizers) {
		return c.Patch(ctx, w, client.MergeFrom(base))
	}
	return c.Patch(ctx, w, client.MergeFromWithOptions(base, client.MergeFromWithOptimisticLock{}))
}
