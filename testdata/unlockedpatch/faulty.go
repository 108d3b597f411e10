package unlockedpatch

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	jsonpatch "github.com/evanphx/json-patch/v5"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"example.com/operator/api"
	"example.com/operator/kit"
	"example.com/operator/kit/lists"
)

func add(ctx context.Context, c client.Client, w *api.Widget) error {
	base := w.DeepCopy()
	if controllerutil.AddFinalizer(w, api.Finalizer) {
		return c.Patch(ctx, w, client.MergeFrom(base)) // want "unlockedpatch: add patches the finalizers of w with no optimistic lock"
	}
	return nil
}

func inVariable(ctx context.Context, c client.Client, w *api.Widget) error {
	change := client.MergeFromWithOptions(w.DeepCopy())
	if !controllerutil.RemoveFinalizer(w, api.Finalizer) {
		return nil
	}
	return c.Patch(ctx, w, change) // want "unlockedpatch"
}

func onTheCopy(ctx context.Context, c client.Client, w *api.Widget) error {
	if slices.Contains(w.Finalizers, api.Finalizer) {
		return nil
	}
	next := w.DeepCopy()
	next.Finalizers = append(next.Finalizers, api.Finalizer)
	return c.Patch(ctx, next, client.MergeFrom(w)) // want "unlockedpatch: .* of next"
}

func alsoUnconditional(ctx context.Context, c client.Client, w *api.Widget) error {
	base := w.DeepCopy()
	controllerutil.AddFinalizer(w, api.Finalizer)                   // want "unconditionalwrite"
	if err := c.Patch(ctx, w, client.MergeFrom(base)); err != nil { // want "unlockedpatch"
		return fmt.Errorf("adding: %w", err)
	}
	return nil
}

type patcher interface {
	Patch(ctx context.Context, obj client.Object, p client.Patch, opts ...client.PatchOption) error
}

func generic[T client.Object](ctx context.Context, p patcher, obj T) error {
	base := obj.DeepCopyObject().(T)
	send := p.Patch
	if controllerutil.RemoveFinalizer(obj, api.Finalizer) {
		return send(ctx, obj, client.MergeFrom(base)) // want "unlockedpatch"
	}
	return nil
}

// The lock would always conflict here, so there is no fix.
func afterOwnWrite(ctx context.Context, c client.Client, w *api.Widget) error {
	base := w.DeepCopy()
	if err := c.Status().Update(ctx, w); err != nil {
		return err
	}
	if controllerutil.AddFinalizer(w, api.Finalizer) {
		return c.Patch(ctx, w, client.MergeFrom(base)) // want "unlockedpatch"
	}
	return nil
}

// apply also sends other patches, so there is no fix.
func apply(ctx context.Context, c client.Client, w *api.Widget, change func()) error {
	base := w.DeepCopy()
	change()
	return c.Patch(ctx, w, client.MergeFrom(base))
}

func throughCallback(ctx context.Context, c client.Client, w *api.Widget) error {
	if err := apply(ctx, c, w, func() { w.Spec.Size++ }); err != nil || kit.Held(w, api.Finalizer) {
		return err
	}
	return apply(ctx, c, w, func() { controllerutil.AddFinalizer(w, api.Finalizer) }) // want "unlockedpatch: throughCallback"
}

func lockTurnedOff(ctx context.Context, c client.Client, w *api.Widget) error {
	return kit.Mutate(ctx, c, w, func() bool { return controllerutil.RemoveFinalizer(w, api.Finalizer) }, kit.Loose()) // want "unlockedpatch"
}

func marshalledList(ctx context.Context, c client.Client, w *api.Widget) error {
	body, err := json.Marshal(map[string]any{"metadata": map[string]any{"finalizers": w.GetFinalizers()}})
	if err != nil {
		return err
	}
	return c.Patch(ctx, w, client.RawPatch(types.MergePatchType, body)) // want "unlockedpatch: .* as a whole list"
}

func twoObjectDiff(ctx context.Context, cs kubernetes.Interface, pod *corev1.Pod) error {
	if !lists.Has(pod.Finalizers, api.Finalizer) {
		return nil
	}
	next := pod.DeepCopy()
	next.Finalizers = lists.Without(pod.Finalizers, api.Finalizer)
	before, _ := json.Marshal(pod)
	after, _ := json.Marshal(next)
	body, _ := jsonpatch.CreateMergePatch(before, after)
	_, err := cs.CoreV1().Pods(pod.Namespace).Patch(ctx, pod.Name, types.MergePatchType, body, metav1.PatchOptions{}) // want "unlockedpatch: .* put the resourceVersion"
	return err
}

func byIndex(ctx context.Context, c dynamic.ResourceInterface, u *unstructured.Unstructured) error {
	i := slices.Index(u.GetFinalizers(), api.Finalizer)
	if i < 0 {
		return nil
	}
	body := fmt.Sprintf(`[{"op":"remove","path":"/metadata/finalizers/%d"}]`, i)
	_, err := c.Patch(ctx, u.GetName(), types.JSONPatchType, []byte(body), metav1.PatchOptions{}) // want "unlockedpatch: .* by index"
	return err
}

type operation struct {
	Verb  string   `json:"op"`
	Where string   `json:"path"`
	Value []string `json:"value,omitempty"`
}

func SentElsewhere(i int) ([]byte, error) {
	return json.Marshal([]operation{{Verb: "remove", Where: fmt.Sprintf("/metadata/finalizers/%d", i)}}) // want "unlockedpatch: .* by index"
}

func FirstEntry(current []string) ([]byte, error) {
	if len(current) > 0 {
		return nil, nil
	}
	return json.Marshal([]operation{{"add", "/metadata/finalizers", []string{api.Finalizer}}}) // want "unlockedpatch: .* as a whole list"
}

func inMutate(ctx context.Context, c client.Client, w *api.Widget) error {
	_, err := controllerutil.CreateOrPatch(ctx, c, w, func() error { // want "unlockedpatch: .* by CreateOrPatch"
		controllerutil.AddFinalizer(w, api.Finalizer)
		return nil
	})
	return err
}

type holder interface {
	hold(ctx context.Context, w *api.Widget) error
}

type realHolder struct{ client.Client }

func (h *realHolder) hold(ctx context.Context, w *api.Widget) error {
	base := w.DeepCopy()
	controllerutil.AddFinalizer(w, api.Finalizer)
	return h.Patch(ctx, w, client.MergeFrom(base)) // want "unlockedpatch: hold"
}

func guardedBehindInterface(ctx context.Context, h holder, w *api.Widget) error {
	if controllerutil.ContainsFinalizer(w, api.Finalizer) {
		return nil
	}
	return h.hold(ctx, w)
}

// Our own requests make these bases stale, so neither has a fix.
func afterWriteOfACopy(ctx context.Context, c client.Client, w *api.Widget) error {
	if err := c.Status().Update(ctx, w.DeepCopy()); err != nil {
		return err
	}
	base := w.DeepCopy()
	if controllerutil.AddFinalizer(w, api.Finalizer) {
		return c.Patch(ctx, w, client.MergeFrom(base)) // want "unlockedpatch"
	}
	return nil
}

func afterDelete(ctx context.Context, c client.Client, w *api.Widget) error {
	base := w.DeepCopy()
	if err := c.Delete(ctx, w); err != nil || !controllerutil.RemoveFinalizer(w, api.Finalizer) {
		return err
	}
	return c.Patch(ctx, w, client.MergeFrom(base)) // want "unlockedpatch"
}

type Scope struct{ Change client.Patch }

func NewScope(w *api.Widget) *Scope { return &Scope{client.MergeFrom(w.DeepCopy())} }

// Code out of view may send the scope's patch too, so there is no fix.
func throughScope(ctx context.Context, c client.Client, w *api.Widget) error {
	scope := NewScope(w)
	if controllerutil.AddFinalizer(w, api.Finalizer) {
		return c.Patch(ctx, w, scope.Change) // want "unlockedpatch"
	}
	return nil
}

// No fix: the lock would reach the second write too, which is sent even when nothing changed.
func sharedWithUnconditional(ctx context.Context, c client.Client, w *api.Widget) error {
	diff := client.MergeFrom(w.DeepCopy())
	if !w.DeletionTimestamp.IsZero() {
		if controllerutil.RemoveFinalizer(w, api.Finalizer) {
			return c.Patch(ctx, w, diff) // want `unlockedpatch`
		}
		return nil
	}
	if !slices.Contains(w.Finalizers, api.Finalizer) {
		w.Finalizers = append(w.Finalizers, api.Finalizer) // want `unconditionalwrite`
	}
	if err := kit.Work(ctx, c); err != nil {
		return err
	}
	return c.Patch(ctx, w, diff) // want `unlockedpatch`
}
