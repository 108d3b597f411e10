// This program runs each generated controller against the fake client, and prints what became of the object.
package main

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"example.com/operator/generated"
)

const ours, theirs = "example.com/ours", "example.com/theirs"

var (
	ctx    = context.Background()
	key    = client.ObjectKey{Name: "it"}
	scheme = runtime.NewScheme()
)

// troubled gets in the way of the first write that would change our finalizer.
type troubled struct {
	client.Client
	trouble string
}

func (c *troubled) stored() *corev1.ConfigMap {
	obj := &corev1.ConfigMap{}
	must(c.Get(ctx, key, obj))
	return obj
}

func (c *troubled) interfere(obj client.Object) error {
	stored, trouble := c.stored(), c.trouble
	if slices.Contains(stored.Finalizers, ours) == slices.Contains(obj.GetFinalizers(), ours) {
		return nil
	}
	switch c.trouble = ""; trouble {
	case "failure":
		return apierrors.NewConflict(corev1.Resource("configmaps"), key.Name, nil)
	case "race":
		stored.Finalizers = append(stored.Finalizers, theirs)
		must(c.Client.Update(ctx, stored))
	}
	return nil
}

func (c *troubled) Update(ctx context.Context, obj client.Object, options ...client.UpdateOption) error {
	if err := c.interfere(obj); err != nil {
		return err
	}
	return c.Client.Update(ctx, obj, options...)
}

func (c *troubled) Patch(ctx context.Context, obj client.Object, patch client.Patch, options ...client.PatchOption) error {
	if err := c.interfere(obj); err != nil {
		return err
	}
	return c.Client.Patch(ctx, obj, patch, options...)
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func main() {
	must(corev1.AddToScheme(scheme))
	server := fake.NewClientBuilder().WithScheme(scheme).Build()
	for i, build := range generated.All {
		for _, finalizers := range [][]string{nil, {ours}} {
			for _, trouble := range []string{"none", "failure", "race"} {
				key.Namespace, key.Name = fmt.Sprint("n", i), fmt.Sprint(trouble, len(finalizers))
				must(server.Create(ctx, &corev1.ConfigMap{
					ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name, Labels: map[string]string{"key": "old"}, Finalizers: finalizers},
					Data:       map[string]string{"key": "old"}, BinaryData: map[string][]byte{"key": []byte("old")},
				}))
				c := &troubled{server, trouble}
				result, err := build(c).Reconcile(ctx, ctrl.Request{NamespacedName: key})
				if trouble == "race" { // a lock is meant to fail here, so it is the end of the retries that counts
					for tries := 0; (err != nil || !result.IsZero()) && tries < 3; tries++ {
						result, err = build(c).Reconcile(ctx, ctrl.Request{NamespacedName: key})
					}
					result = ctrl.Result{}
				}
				obj := c.stored()
				fmt.Println(i, finalizers, trouble, "gives", result, err != nil, "and stores", slices.Contains(obj.Finalizers, ours),
					obj.Labels, obj.Annotations, obj.GenerateName, obj.Data, obj.BinaryData, obj.Immutable != nil)
			}
		}
	}
}
