// Package library says what the symbols of third-party code mean, in one file for each framework.
// It is the only package that names them: third-party bodies are never read, so that every
// driver sees the same thing.
package library

// Meaning is what a call does, in the words of the model.
type Meaning uint8

// Arguments are listed as the walk receives them, with the receiver first.
const (
	Unknown Meaning = iota

	// Calls that need no modelling beyond their result.
	Pure          // reads its arguments and keeps none
	Log           // as Pure, and its text arguments are prose
	NoReturn      // ends the process
	Same          // returns its first argument, for our purposes
	Remote        // asks another system, with or without a context
	Setting       // returns configuration of the process
	Elapsed       // compares times
	DerefOr       // (pointer, default)
	ChangesFirst  // changes its first argument, and only reads the rest
	ChangesSecond // the same for its second

	// Object accessors.
	GetMeta // GetName and the like
	SetMeta
	SetKind
	Second // returns its second argument: a kind or resource stands for all that is built round it
	OwnerOf
	SetNested    // (unstructured content, value, path...)
	RemoveNested // (unstructured content, path...)
	DeepCopy
	DeepCopyInto
	Decode // (..., JSON or unstructured content, target)
	IsZero
	IsDeleting
	ObjectKey
	ConditionHolds // (object or conditions, ...) is set or true
	ConditionFails
	KeyOf    // (object) gives its key in a queue
	SplitKey // (key) (namespace, name, error)
	QueueKey // gives the key of the running sync

	// Apply configurations, and clients with options.
	NewConfig   // (name, ...)
	ConfigField // (configuration, ...) returns it
	DryRunClient
	PatcherOptions // (patcher, options) returns it

	// controller-runtime's client: (client, ctx, ...).
	Get
	List
	Create
	Update
	Patch
	Delete
	DeleteAll
	Apply // (client, ctx, configuration)
	SubResource
	SubResourceCreate // (client, ctx, object, subresource)
	StatusUpdate
	StatusPatch
	StatusApply

	// client-go's typed, generated and dynamic clients, and listers.
	TypedGet
	TypedList
	TypedCreate
	TypedUpdate
	TypedUpdateStatus
	TypedPatch
	TypedDelete
	TypedApply
	TypedApplyStatus
	Evict
	ListerGet // the name is the last argument
	ListerList
	StoreGet // (store, key) (object, exists, error)

	// Helpers that read or write.
	CreateOrUpdate
	CreateOrPatch
	Upsert        // creates or updates the objects among its arguments
	PatcherStatus // (patcher, ctx, object, ...) (changed, error)
	PatcherSpec
	HelperPatch     // (helper, ctx, object)
	EnsureFinalizer // (ctx, client, object, name) (added, error)
	SavedAdd        // (finalizer, ctx, object): edits and writes
	PatcherAdd      // (patcher, ctx, object, names): writes an edited copy
	PatcherRemove
	SavedRemove
	GetOwner   // (ctx, client, meta) (owner or nil, error)
	GetParent  // as GetRelated, of an object that waits for its dependants before it goes
	GetRelated // (ctx, client, ...) (object, error)

	// Finalizer edits and tests.
	AddFinalizer
	RemoveFinalizer
	ContainsFinalizer
	ConfigFinalizers // (configuration, names) returns it
	RunFinalizers    // (registry, ctx, object) (result, error)

	// Patches.
	NewPatchHelper
	MergeFrom
	StrategicMergeFrom
	RawPatch
	PatchData
	PatchType
	MergeDiff // (original JSON, modified JSON, ...)
	Marshal
	Sprintf
	Appendf

	// Errors.
	Errorf
	NewError
	NewNotFound
	NewEvent     // (type, ...): an error that is recorded, and not retried
	RequeueError // one that only asks for a retry
	FromList     // (errors): nil if there are none
	Wrap         // (err, ...): nil for nil, else testable
	Join
	Aggregate
	Terminal
	IsNotFound
	IgnoreNotFound
	IsOtherReason
	IgnoreOtherReason
	ErrorAs     // (err, pointer to target)
	ErrorAsType // (err) (target, found)
	ErrorIs

	// Comparison, slices and sets. The collection is the first argument.
	Equal
	Len
	Clone
	Compact // drops repeated elements
	Concat
	Sort
	Keys   // of a map or a set, as a slice
	NewSet // (elements...)
	SetHas
	SetInsert
	SetDelete
	Contains
	ContainsFunc
	Index
	IndexFunc
	DeleteFunc
	KeepFunc
	DeleteAt
	Without

	// Control.
	Retry     // returns what its last argument, a function, returns
	Poll      // calls its last argument until that returns true or an error
	GroupGo   // (group, function)
	GroupWait // returns the first error of the group's functions
	Paused
	QueueAdd
	Enqueuer // (queue, ...) gives a function that adds to it
	QueueDone

	// A webhook's answers.
	Allow
	Deny
	AllowIf

	// Wiring.
	NewBuilder
	For
	Watches
	WatchesRaw
	EventFilter
	Complete
	AllPredicates
	AnyPredicate
	AsReconciler
	KindSource    // (cache, object, handler, predicates...)
	NewController // (name, manager, options): one that is wired by hand
	WithInformers // (builder, ..., informers)
	ResyncEvery
	InformerOf
	AddEventHandler   // (informer, handler, ...)
	HandleAll         // (function) gives a handler
	WatchRelated      // (ctx, name, resolver, controller, watched controllers)
	NewKindController // (ctx, reconciler, ...)

	// Wiring that makes an entry of a function.
	QueueGet
	WithSync         // (builder, function)
	NewKeyController // (..., reconciler, ...)
	OnChange         // the handler is the last function among the arguments
	OnRemove
	OnStatus
	OnGenerate
)

// CallsAPI reports whether the call sends a request or reads a cache.
func (m Meaning) CallsAPI() bool { return Get <= m && m <= GetRelated }

// TouchesFinalizers reports whether the call edits or tests a finalizer list.
func (m Meaning) TouchesFinalizers() bool {
	return AddFinalizer <= m && m <= RunFinalizers || EnsureFinalizer <= m && m <= SavedRemove
}

// Patches reports whether the call prepares a patch.
func (m Meaning) Patches() bool { return NewPatchHelper <= m && m <= MergeDiff }

// Wires reports whether the call sets up a controller.
func (m Meaning) Wires() bool { return NewBuilder <= m }

// Registers reports whether the call makes an entry of a function whose shape does not say that it is one.
func (m Meaning) Registers() bool { return QueueGet <= m }

// HandlesErrors reports whether the call makes, wraps or tests an error.
func (m Meaning) HandlesErrors() bool { return Errorf <= m && m <= ErrorIs }

// TakesProse reports whether the call's text arguments are read, and not sent as a patch.
func (m Meaning) TakesProse() bool {
	return m == Log || m == Pure || m == NoReturn || m.HandlesErrors()
}

// Writes reports whether the call is certain to change an object other than by its status.
func (m Meaning) Writes() bool {
	switch m {
	case Create, Delete, Apply, TypedCreate, TypedUpdate, TypedDelete, CreateOrUpdate, CreateOrPatch,
		DeleteAll, TypedApply, Evict, Upsert:
		return true
	default:
		return false // Update and Patch may be those of a status client
	}
}

// EditsFinalizers reports whether the call adds or removes a finalizer.
func (m Meaning) EditsFinalizers() bool { return m.TouchesFinalizers() && m != ContainsFinalizer }

// IsTyped reports whether the call is of one of client-go's clients or listers, which return a new object.
func (m Meaning) IsTyped() bool { return TypedGet <= m && m <= StoreGet }

// OnCollection reports whether the call works on a slice, a map or a set.
func (m Meaning) OnCollection() bool { return Len <= m && m <= Without }

// MayChange reports whether the call may change what its argument number i points to.
func (m Meaning) MayChange(i int) bool {
	switch m {
	case Unknown, Decode:
		return true
	case ChangesFirst, SetKind, SetNested, RemoveNested, AddFinalizer, RemoveFinalizer,
		Sort, Compact, DeleteFunc, DeleteAt, SetInsert, SetDelete, GroupGo, SetMeta:
		return i == 0
	case ChangesSecond, ErrorAs, DeepCopyInto:
		return i == 1
	case Upsert:
		return true
	case Get:
		return i == 3
	default:
		return i == 2 && (m.CallsAPI() && !m.IsTyped() || m == RunFinalizers)
	}
}
