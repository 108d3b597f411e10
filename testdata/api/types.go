// Package api holds the custom resources that the cases work on.
package api

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

const (
	Finalizer = "example.com/cleanup"
	Legacy    = "example.com/" + "legacy"
)

type Spec struct {
	Store  string `json:"store"`
	Node   string `json:"node"`
	Class  string `json:"class"`
	Size   int    `json:"size"`
	Paused bool   `json:"paused"`
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="cannot change"
	Adopted bool `json:"adopted"`
}

type Status struct {
	Phase      string             `json:"phase"`
	Ready      bool               `json:"ready"`
	Size       int                `json:"size"`
	Since      metav1.Time        `json:"since"`
	Conditions []metav1.Condition `json:"conditions"`
}

type Widget struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              Spec   `json:"spec"`
	Status            Status `json:"status"`
}

func (w *Widget) DeepCopy() *Widget {
	out := *w
	w.ObjectMeta.DeepCopyInto(&out.ObjectMeta)
	return &out
}

func (w *Widget) DeepCopyObject() runtime.Object { return w.DeepCopy() }

type WidgetList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata"`
	Items           []Widget `json:"items"`
}

func (l *WidgetList) DeepCopyObject() runtime.Object { out := *l; return &out }

type Store struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              Spec   `json:"spec"`
	Status            Status `json:"status"`
}

func (s *Store) DeepCopyObject() runtime.Object { out := *s; return &out }
