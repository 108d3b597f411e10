package proofs

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"

	faulty "github.com/finalizerlint/finalizerlint/e2e/proofs/deletionfiltered/faulty"
	mended "github.com/finalizerlint/finalizerlint/e2e/proofs/deletionfiltered/mended"
	"github.com/finalizerlint/finalizerlint/internal/library"
)

// The harm: the object is deleted, and the reconciler never hears of it.
func TestDeletionFiltered(t *testing.T) {
	prove[faulty.Reconciler, mended.Reconciler](t, "deletionfiltered", func(s *stage) bool {
		s.runOwnWiring()
		obj := s.configMap(ours)
		s.drain()
		s.delete(obj)
		s.drain() // the markers are of the same kind, so their events come after the deletion's
		return s.exists(obj)
	})
}

// The rule rests on which kinds keep their generation when they are deleted.
func TestKindsWithNoGeneration(t *testing.T) {
	s := newStage(t, nil)
	size := corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Gi")}
	modes := []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}
	for kind, obj := range map[string]client.Object{
		"core/v1.ConfigMap":      &corev1.ConfigMap{},
		"core/v1.Namespace":      &corev1.Namespace{},
		"core/v1.Node":           &corev1.Node{},
		"core/v1.Secret":         &corev1.Secret{},
		"core/v1.Service":        &corev1.Service{Spec: corev1.ServiceSpec{ClusterIP: corev1.ClusterIPNone}},
		"core/v1.ServiceAccount": &corev1.ServiceAccount{},
		"core/v1.PodTemplate":    &corev1.PodTemplate{Template: corev1.PodTemplateSpec{Spec: s.pod(s.meta()).Spec}},
		"rbac/v1.Role":           &rbacv1.Role{},
		"core/v1.PersistentVolumeClaim": &corev1.PersistentVolumeClaim{
			Spec: corev1.PersistentVolumeClaimSpec{AccessModes: modes, Resources: corev1.VolumeResourceRequirements{Requests: size}},
		},
		"core/v1.PersistentVolume": &corev1.PersistentVolume{Spec: corev1.PersistentVolumeSpec{
			AccessModes: modes, Capacity: size, PersistentVolumeSource: corev1.PersistentVolumeSource{HostPath: &corev1.HostPathVolumeSource{Path: "/none"}},
		}},
	} {
		obj.SetNamespace(s.namespace)
		obj.SetName(s.namespace + "-kind")
		obj.SetFinalizers([]string{ours})
		s.check(s.Create(t.Context(), obj))
		before := obj.GetGeneration()
		s.delete(obj)
		s.require(s.exists(obj), "the finalizer holds the object")
		if kept := obj.GetGeneration() == before; kept != library.HasNoGeneration("k8s.io/api/"+kind) {
			t.Errorf("%s: the generation goes from %d to %d", kind, before, obj.GetGeneration())
		}
	}
}
