package proofs

import (
	"context"
	"slices"
	"strconv"
	"sync"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

const (
	ours   = "example.com/ours"
	theirs = "example.com/theirs"
)

// stage is a namespace in which one twin runs. Its own client plays the user and the other controllers.
type stage struct {
	*testing.T
	client.WithWatch
	namespace string
	named     int
	build     func(client.Client) reconcile.Reconciler
	// onRead is called after each Get of the twin's.
	onRead func(client.ObjectKey)
	// cache is the reader of the manager, once one runs.
	cache client.Reader
	seen  sync.Map
}

func newStage(t *testing.T, build func(client.Client) reconcile.Reconciler) *stage {
	t.Helper()
	c, err := client.NewWithWatch(server, client.Options{})
	s := &stage{T: t, WithWatch: c, build: build, onRead: func(client.ObjectKey) {}}
	s.check(err)
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "proof-"}}
	s.check(s.Create(t.Context(), namespace))
	s.namespace = namespace.Name
	return s
}

func (s *stage) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *stage) require(holds bool, what string) {
	s.Helper()
	if !holds {
		s.Fatal("the proof needs this to hold: " + what)
	}
}

func (s *stage) meta(finalizers ...string) metav1.ObjectMeta {
	s.named++
	return metav1.ObjectMeta{Namespace: s.namespace, Name: "object-" + strconv.Itoa(s.named), Finalizers: finalizers}
}

func (s *stage) configMap(finalizers ...string) *corev1.ConfigMap {
	obj := &corev1.ConfigMap{ObjectMeta: s.meta(finalizers...)}
	s.check(s.Create(s.Context(), obj))
	return obj
}

// pod makes a Pod on a Node that does not exist.
func (s *stage) pod(meta metav1.ObjectMeta) *corev1.Pod {
	pod := &corev1.Pod{ObjectMeta: meta, Spec: corev1.PodSpec{NodeName: "gone", Containers: []corev1.Container{{Name: "app", Image: "app"}}}}
	s.check(s.Create(s.Context(), pod))
	return pod
}

func secretOf(obj client.Object) *corev1.Secret {
	return &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: obj.GetNamespace(), Name: obj.GetName()}}
}

// exists reads the object afresh.
func (s *stage) exists(obj client.Object) bool {
	err := s.Get(s.Context(), client.ObjectKeyFromObject(obj), obj)
	s.check(client.IgnoreNotFound(err))
	return err == nil
}

func (s *stage) has(obj client.Object, finalizer string) bool {
	return s.exists(obj) && slices.Contains(obj.GetFinalizers(), finalizer)
}

func (s *stage) change(obj client.Object, edit func()) {
	s.require(s.exists(obj), "the object exists")
	edit()
	s.check(s.Update(s.Context(), obj))
}

func (s *stage) delete(obj client.Object) {
	s.check(s.Delete(s.Context(), obj, client.GracePeriodSeconds(0)))
}

// afterFirstRead makes the twin's first read stale, by letting another writer in straight after it.
func (s *stage) afterFirstRead(race func()) {
	once := sync.OnceFunc(race)
	s.onRead = func(client.ObjectKey) { once() }
}

// twin gives the reconciler, reading from reader and writing to the server.
func (s *stage) twin(reader client.Reader) reconcile.Reconciler {
	return s.build(interceptor.NewClient(s.WithWatch, interceptor.Funcs{
		Get: func(ctx context.Context, _ client.WithWatch, key client.ObjectKey, obj client.Object, opts ...client.GetOption) error {
			defer s.onRead(key)
			return reader.Get(ctx, key, obj, opts...)
		},
	}))
}

func (s *stage) reconcile(obj client.Object) error {
	_, err := s.twin(s.WithWatch).Reconcile(s.Context(), reconcile.Request{NamespacedName: client.ObjectKeyFromObject(obj)})
	return err
}

// settle reconciles as often as errors and the twin's own writes could make a controller do.
func (s *stage) settle(obj client.Object) {
	for range 3 {
		s.Log("reconcile:", s.reconcile(obj))
	}
}
