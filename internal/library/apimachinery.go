package library

import (
	"go/types"
	"slices"
	"strings"
)

const (
	machineryPath = "k8s.io/apimachinery/pkg"
	metaPath      = machineryPath + "/apis/meta/v1"
	waitPath      = machineryPath + "/util/wait"
	typesPath     = machineryPath + "/types"
)

// Fields of API objects.
const (
	FinalizersField = "Finalizers"
	DeletionField   = "DeletionTimestamp"
	VersionField    = "ResourceVersion"
	StatusField     = "Status"
)

// The media types of patches.
const (
	MergePatchType     = "application/merge-patch+json"
	StrategicPatchType = "application/strategic-merge-patch+json"
	JSONPatchType      = "application/json-patch+json"
	ApplyPatchType     = "application/apply-patch+yaml"
)

// How the server says that an object is missing: the status's reason and code, and the end of its message.
const (
	NotFoundReason = "NotFound"
	NotFoundCode   = "404"
	NotFoundText   = "not found"
)

// IsConflict is the test for the error of a stale write.
const IsConflict = machineryPath + "/api/errors.IsConflict"

// StatusErrorType is the type of the server's errors.
const StatusErrorType = machineryPath + "/api/errors.StatusError"

var apimachinery = framework{
	packages: map[string]symbols{
		machineryPath + "/api/errors": {
			IsNotFound: "IsNotFound", NewNotFound: "NewNotFound", NewError: "NewInvalid NewBadRequest NewForbidden NewInternalError",
			Pure: "ReasonForError StatusError.Status APIStatus.Status",
			IsOtherReason: "IsConflict IsAlreadyExists IsInvalid IsForbidden IsUnauthorized IsTimeout IsServerTimeout " +
				"IsTooManyRequests IsServiceUnavailable IsInternalError IsBadRequest IsGone IsMethodNotSupported IsResourceExpired",
		},
		machineryPath + "/api/meta": {
			Same: "Accessor", IsOtherReason: "IsNoMatchError",
			ConditionHolds: "IsStatusConditionTrue FindStatusCondition", ConditionFails: "IsStatusConditionFalse",
		},
		metaPath: {
			IsZero: "Time.IsZero", OwnerOf: "GetControllerOf GetControllerOfNoCopy",
			Pure: "IsControlledBy HasAnnotation HasLabel NewControllerRef Time.Equal Time.Before",
		},
		metaPath + "/unstructured": {
			SetNested: "SetNestedField SetNestedStringSlice SetNestedSlice", RemoveNested: "RemoveNestedField",
			Pure: "NestedString NestedBool NestedInt64 NestedStringSlice NestedStringMap NestedMap NestedSlice NestedFieldCopy",
		},
		machineryPath + "/api/resource": {Pure: "Quantity.Cmp Quantity.Equal Quantity.IsZero Quantity.MilliValue Quantity.Sign Quantity.String Quantity.Value"},
		machineryPath + "/util/intstr":  {Pure: "IntOrString.IntValue IntOrString.String"},
		machineryPath + "/util/validation/field": {
			NewError: "Duplicate Forbidden InternalError Invalid NotFound NotSupported Required TooLong TooMany", FromList: "ErrorList.ToAggregate",
		},
		machineryPath + "/conversion":     {Equal: "Equalities.DeepEqual"},
		machineryPath + "/labels":         {Pure: "*"},
		machineryPath + "/runtime":        {Decode: "UnstructuredConverter.FromUnstructured unstructuredConverter.FromUnstructured"},
		machineryPath + "/runtime/schema": {Second: "GroupVersion.WithKind GroupVersion.WithResource", Pure: "*"},
		typesPath:                         {Pure: "NamespacedName.String"},
		machineryPath + "/util/errors":    {Aggregate: "NewAggregate"},
		machineryPath + "/util/json":      jsonSymbols,
		machineryPath + "/util/runtime":   {Log: "HandleError HandleErrorWithContext HandleCrash"},
		machineryPath + "/util/sets": {
			NewSet: "New NewString", SetHas: "*.Has", SetInsert: "*.Insert", SetDelete: "*.Delete",
			Keys: "List *.List *.UnsortedList", Len: "*.Len", Equal: "*.Equal",
		},
		machineryPath + "/util/strategicpatch": {MergeDiff: "CreateTwoWayMergePatch"},
		waitPath: {
			Poll: "Poll PollImmediate PollInfinite PollImmediateInfinite PollUntil PollImmediateUntil PollWithContext PollImmediateWithContext " +
				"PollUntilWithContext PollImmediateUntilWithContext PollUntilContextCancel PollUntilContextTimeout " +
				"ExponentialBackoff ExponentialBackoffWithContext",
			IsOtherReason: "Interrupted",
		},
		"k8s.io/apimachinery/third_party/forked/golang/reflect": {Equal: "Equalities.DeepEqual"},
	},
	timers: []string{waitPath + ".Until", waitPath + ".UntilWithContext", waitPath + ".JitterUntil", waitPath + ".JitterUntilWithContext", waitPath + ".Forever"},
	classes: map[string]Class{
		machineryPath + "/util/errors.Aggregate":       Error,
		machineryPath + "/util/validation/field.Error": Error,
		metaPath + ".ObjectMeta":                       Object,
		metaPath + ".PartialObjectMetadata":            Object,
		metaPath + ".PartialObjectMetadataList":        ObjectList,
		metaPath + "/unstructured.Unstructured":        Object,
		metaPath + "/unstructured.UnstructuredList":    ObjectList,
	},
}

var metaFields = []string{
	"Name", "Namespace", "UID", VersionField, "Generation", "CreationTimestamp", DeletionField,
	"Labels", "Annotations", "OwnerReferences", FinalizersField,
}

// IsMetaField reports whether the name is that of a field of every object's metadata.
func IsMetaField(name string) bool { return slices.Contains(metaFields, name) }

// Accessor recognises the methods that every API object has.
func Accessor(method *types.Func, onObject bool) Meaning {
	name, params := method.Name(), method.Signature().Params().Len()
	switch {
	case !onObject && !strings.HasSuffix(name, FinalizersField) && name != "Get"+DeletionField:
		return Unknown
	case params == 0 && (name == "DeepCopy" || name == "DeepCopyObject"):
		return DeepCopy
	case params == 1 && name == "DeepCopyInto":
		return DeepCopyInto
	case params == 1 && (name == "SetGroupVersionKind" || name == "SetKind"):
		return SetKind
	case params == 0 && name == "GetObjectMeta":
		return Same
	case params == 0 && (name == "GetObjectKind" || name == "GroupVersionKind" || name == "GetKind" || name == "GetAPIVersion"):
		return Pure
	case params == 0 && strings.HasPrefix(name, "Get") && slices.Contains(metaFields, name[3:]):
		return GetMeta
	case params == 1 && strings.HasPrefix(name, "Set") && slices.Contains(metaFields, name[3:]):
		return SetMeta
	}
	return Unknown
}

// IsObjectMeta reports whether t is the metadata struct of API objects, or points to it.
func IsObjectMeta(t types.Type) bool { return isNamed(t, metaPath, "ObjectMeta") }
