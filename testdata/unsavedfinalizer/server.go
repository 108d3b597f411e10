package unsavedfinalizer

import (
	"context"
	"encoding/json"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	"k8s.io/client-go/kubernetes"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/finalizer"

	"example.com/operator/api"
)

// These writes are sent, but the server stores something else than the code expects.

func ShorterList(ctx context.Context, c client.Client, pod *corev1.Pod) error {
	if !controllerutil.RemoveFinalizer(pod, api.Finalizer) { // want "unsavedfinalizer: .*adds the entries that it lists and removes none"
		return nil
	}
	body, _ := json.Marshal(map[string]any{"metadata": map[string]any{"finalizers": pod.Finalizers}})
	return c.Patch(ctx, pod, client.RawPatch(types.StrategicMergePatchType, body))
}

func MergeWhole(ctx context.Context, c client.Client, pod *corev1.Pod) error {
	if !controllerutil.RemoveFinalizer(pod, api.Finalizer) { // want "unsavedfinalizer: .*is not saved if it is the last one"
		return nil
	}
	return c.Patch(ctx, pod, client.Merge)
}

func MergeWholeAdd(ctx context.Context, c client.Client, pod *corev1.Pod) error {
	if !controllerutil.AddFinalizer(pod, api.Finalizer) {
		return nil
	}
	return c.Patch(ctx, pod, client.Merge)
}

func DryRun(ctx context.Context, kube kubernetes.Interface, pod *corev1.Pod) (err error) {
	if controllerutil.AddFinalizer(pod, api.Finalizer) {
		_, err = kube.CoreV1().Pods("default").Update(ctx, pod, metav1.UpdateOptions{DryRun: []string{metav1.DryRunAll}})
	}
	return err // the caller still has the edit
}

func OnlyDryRun(ctx context.Context, c client.Client, key client.ObjectKey) error {
	pod := &corev1.Pod{}
	if err := c.Get(ctx, key, pod); err != nil || !controllerutil.AddFinalizer(pod, api.Finalizer) { // want "unsavedfinalizer: .*dry run"
		return err
	}
	return c.Update(ctx, pod, client.DryRunAll)
}

func DryRunFirst(ctx context.Context, c client.Client, pod *corev1.Pod) error {
	if !controllerutil.AddFinalizer(pod, api.Finalizer) {
		return nil
	}
	if err := c.Update(ctx, pod, client.DryRunAll); err != nil {
		return err
	}
	return c.Update(ctx, pod)
}

func StatusOfAttachment(ctx context.Context, c client.Client, attachment *storagev1.VolumeAttachment) error {
	controllerutil.AddFinalizer(attachment, api.Finalizer) // want "unsavedfinalizer: .*a status write ignores it"
	return c.Status().Update(ctx, attachment)
}

func BlankCustom(ctx context.Context, c client.Client, w *api.Widget) error {
	if !controllerutil.AddFinalizer(w, api.Finalizer) { // want "unsavedfinalizer: .*refuses an Update with no resourceVersion"
		return nil
	}
	w.ResourceVersion = ""
	return c.Update(ctx, w)
}

func BlankBuiltIn(ctx context.Context, c client.Client, pod *corev1.Pod) error {
	if !controllerutil.AddFinalizer(pod, api.Finalizer) {
		return nil
	}
	pod.ResourceVersion = ""
	return c.Update(ctx, pod) // want "unlockedpatch: BlankBuiltIn updates the finalizers of pod with the resourceVersion blanked"
}

const appendOurs = `[{"op":"add","path":"/metadata/finalizers/-","value":"example.com/cleanup"}]`

func AppendToNothing(ctx context.Context, c client.Client, key client.ObjectKey) error {
	pod := &corev1.Pod{}
	if err := c.Get(ctx, key, pod); err != nil {
		return err
	}
	return c.Patch(ctx, pod, client.RawPatch(types.JSONPatchType, []byte(appendOurs))) // want "unsavedfinalizer: .*fails for an object with no finalizer yet"
}

func AppendToSomething(ctx context.Context, c client.Client, key client.ObjectKey) error {
	pod := &corev1.Pod{}
	if err := c.Get(ctx, key, pod); err != nil || len(pod.Finalizers) == 0 {
		return err
	}
	return c.Patch(ctx, pod, client.RawPatch(types.JSONPatchType, []byte(appendOurs)))
}

func StatusFirst(ctx context.Context, c client.Client, hooks finalizer.Finalizers, w *api.Widget) error {
	done, err := hooks.Finalize(ctx, w) // want "unsavedfinalizer: .*is lost whenever the status is written first"
	if err == nil && done.StatusUpdated {
		err = c.Status().Update(ctx, w)
	}
	if err == nil && done.Updated {
		err = c.Update(ctx, w)
	}
	return err
}

func OneHook(ctx context.Context, c client.Client, hook finalizer.Finalizer, key client.ObjectKey) error {
	w := &api.Widget{}
	if err := c.Get(ctx, key, w); err != nil {
		return err
	}
	_, err := hook.Finalize(ctx, w)
	return err
}

func Applied(ctx context.Context, kube kubernetes.Interface, name string) error {
	pod, err := kube.CoreV1().Pods("default").Get(ctx, name, metav1.GetOptions{})
	if err != nil || !controllerutil.AddFinalizer(pod, api.Finalizer) {
		return err
	}
	_, err = kube.CoreV1().Pods("default").Apply(ctx, corev1ac.Pod(pod.Name, pod.Namespace).WithFinalizers(api.Finalizer), metav1.ApplyOptions{})
	return err
}
