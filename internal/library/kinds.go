package library

import (
	"slices"
	"strings"
)

// Built-in kinds that rules single out.
const (
	NodeKind      = "k8s.io/api/core/v1.Node"
	NamespaceKind = "k8s.io/api/core/v1.Namespace"
	SecretKind    = "k8s.io/api/core/v1.Secret" //nolint:gosec // A type's name.
	ServiceKind   = "k8s.io/api/core/v1.Service"
	PodKind       = "k8s.io/api/core/v1.Pod"

	NodeResource = "nodes"
	evictionName = "Eviction"
)

// IsBuiltInKind reports whether the API server itself implements the kind.
func IsBuiltInKind(kind string) bool {
	return strings.HasPrefix(kind, "k8s.io/api/") ||
		strings.HasPrefix(kind, "k8s.io/apiextensions-apiserver/") || strings.HasPrefix(kind, "k8s.io/kube-aggregator/")
}

// IsEviction reports whether an object of the kind asks for a Pod to be deleted.
func IsEviction(kind string) bool { return IsBuiltInKind(kind) && KindName(kind) == evictionName }

// StatusKeepsMetadata reports whether a status write of the kind is known to ignore the finalizers that it is sent.
// That of most built-in kinds stores them.
func StatusKeepsMetadata(kind string) bool {
	return kind != "" && (!IsBuiltInKind(kind) || slices.Contains([]string{"VolumeAttachment", "ResourceClaim", "APIService"}, KindName(kind)))
}

// HasNoGeneration reports whether the server leaves the generation of the kind at 0, even when it is deleted.
func HasNoGeneration(kind string) bool {
	name, isCore := strings.CutPrefix(kind, "k8s.io/api/core/v1.")
	return strings.HasPrefix(kind, "k8s.io/api/rbac/") ||
		isCore && slices.Contains([]string{"ConfigMap", "Namespace", "Node", "PersistentVolume", "PersistentVolumeClaim", "Secret", "Service", "ServiceAccount"}, name)
}

// IsPlainData reports whether a literal of the named struct type is API payload that no rule reads.
func IsPlainData(named string) bool { return IsBuiltInKind(named) }

// KindName is the kind without its package: "Node".
func KindName(kind string) string { return kind[strings.LastIndexByte(kind, '.')+1:] }

// Reflects reports whether objects of the watched kind change when those of the awaited kind do.
func Reflects(watched, awaited string) bool {
	const apps = "k8s.io/api/apps/v1."
	workload := strings.HasPrefix(watched, apps) || watched == "k8s.io/api/batch/v1.Job"
	return watched == awaited || workload && (awaited == PodKind || awaited == apps+"ReplicaSet")
}

// GoesAtOnce reports whether a deleted object of the kind is known to last only while it has finalizers.
func GoesAtOnce(kind string) bool { return kind != "" && kind != PodKind && kind != NamespaceKind }
