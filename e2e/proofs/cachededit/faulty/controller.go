// Package controller is one twin of the proof of cachededit.
package controller

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clients "k8s.io/client-go/kubernetes/typed/core/v1"
	listers "k8s.io/client-go/listers/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

// Sync puts a finalizer on the named ConfigMap.
func Sync(ctx context.Context, lister listers.ConfigMapNamespaceLister, c clients.ConfigMapInterface, name string) error {
	obj, err := lister.Get(name)
	if err != nil {
		return err
	}
	if controllerutil.AddFinalizer(obj, "example.com/ours") {
		_, err = c.Update(ctx, obj, metav1.UpdateOptions{})
	}
	return err
}
