package finalizerwipe

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"example.com/operator/api"
)

func OverwriteService(ctx context.Context, c client.Client, key client.ObjectKey) error {
	live := &corev1.Service{}
	if err := c.Get(ctx, key, live); err != nil {
		return err
	}
	wanted := &corev1.Service{ObjectMeta: metav1.ObjectMeta{Name: key.Name, ResourceVersion: live.ResourceVersion}} // want "finalizerwipe: OverwriteService updates a live object with one that has its resourceVersion but not its finalizers"
	return c.Update(ctx, wanted)
}

func OverwriteAny(ctx context.Context, c dynamic.ResourceInterface, wanted *unstructured.Unstructured) error {
	live, err := c.Get(ctx, wanted.GetName(), metav1.GetOptions{})
	if err != nil {
		return err
	}
	wanted.SetResourceVersion(live.GetResourceVersion()) // want "finalizerwipe: OverwriteAny updates"
	_, err = c.Update(ctx, wanted, metav1.UpdateOptions{})
	return err
}

func KeepFinalizers(ctx context.Context, c client.Client, wanted, live client.Object) error {
	wanted.SetResourceVersion(live.GetResourceVersion())
	wanted.SetFinalizers(live.GetFinalizers())
	return c.Update(ctx, wanted)
}

func KeepMetadata(ctx context.Context, c client.Client, live *corev1.Service) error {
	wanted := &corev1.Service{}
	wanted.ResourceVersion = live.ResourceVersion
	wanted.ObjectMeta = live.ObjectMeta
	return c.Update(ctx, wanted)
}

func OverwriteStatus(ctx context.Context, c client.Client, wanted, live *corev1.Service) error {
	wanted.ResourceVersion = live.ResourceVersion
	return c.Status().Update(ctx, wanted)
}

func OverwriteOtherKind(ctx context.Context, c client.Client, wanted, live *corev1.ConfigMap) error {
	wanted.ResourceVersion = live.ResourceVersion // only with -strict
	return c.Update(ctx, wanted)
}

func PatchStub(ctx context.Context, c client.Client, name string) error {
	stub := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: name}}
	base := stub.DeepCopy()
	controllerutil.AddFinalizer(stub, api.Finalizer)
	return c.Patch(ctx, stub, client.MergeFrom(base)) // want "finalizerwipe: PatchStub sends a patch that replaces"
}

func LabelStub(ctx context.Context, c client.Client, name string) error {
	stub := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: name}}
	base := stub.DeepCopy()
	stub.Labels = map[string]string{"seen": "true"}
	return c.Patch(ctx, stub, client.MergeFrom(base))
}

func NullWithKind(ctx context.Context, c client.Client, pod *corev1.Pod) error {
	return c.Patch(ctx, pod, client.RawPatch(types.MergePatchType, []byte(`{"kind":"Pod","metadata":{"finalizers":null}}`))) // want "finalizerwipe: NullWithKind"
}
