// Package factory has a controller made by open-cluster-management's copy of library-go's factory.
package factory

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	informers "k8s.io/client-go/informers/core/v1"
	listers "k8s.io/client-go/listers/core/v1"
	"open-cluster-management.io/sdk-go/pkg/basecontroller/factory"
	"open-cluster-management.io/sdk-go/pkg/patcher"

	"example.com/operator/api"
)

type volumes struct {
	volumes listers.PersistentVolumeLister
	patcher patcher.Patcher[*corev1.PersistentVolume, corev1.PersistentVolumeSpec, corev1.PersistentVolumeStatus]
}

func NewHeld(c *volumes, all informers.Interface) factory.Controller {
	return factory.New().WithInformersQueueKeysFunc(factory.DefaultQueueKeysFunc, all.PersistentVolumes().Informer()).WithSync(c.held).ToController("held")
}

// The patcher edits a copy, so the lister's own object may be given to it.
func (c *volumes) held(ctx context.Context, _ factory.SyncContext, name string) error {
	volume, err := c.volumes.Get(name)
	if apierrors.IsNotFound(err) {
		return nil
	} else if err != nil {
		return err
	}
	if added, err := c.patcher.AddFinalizer(ctx, volume, api.Finalizer); added || err != nil { // want "deletionfallthrough: held can add a finalizer"
		return err
	}
	if volume.DeletionTimestamp == nil {
		return nil
	}
	return c.patcher.RemoveFinalizer(ctx, volume, api.Finalizer)
}
