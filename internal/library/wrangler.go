package library

import (
	"go/types"
	"strings"
)

const wranglerRequeue = "call EnqueueAfter"

var wranglerPaths = []string{"github.com/rancher/wrangler", "github.com/rancher/wrangler/v2", "github.com/rancher/wrangler/v3"}

// wrangler has one shared controller for each kind, to which code adds handlers. Its clients take no context.
var wrangler = framework{
	packages: func() map[string]symbols {
		packages := map[string]symbols{}
		for _, root := range wranglerPaths {
			packages[root+"/pkg/apply"] = symbols{Upsert: "Apply.Apply Apply.ApplyObjects"}
			packages[root+"/pkg/condition"] = symbols{Log: "Cond.SetError Cond.SetStatus Cond.SetStatusBool Cond.True Cond.False Cond.Unknown Cond.Reason Cond.Message"}
			packages[root+"/pkg/generic"] = symbols{Terminal: "ErrSkip"}
			packages[root+"/pkg/name"] = symbols{Pure: "*"}
			packages[root+"/pkg/relatedresource"] = symbols{WatchRelated: "Watch WatchClusterScoped"}
		}
		return packages
	}(),
	method:   (*Classifier).wranglerMethod,
	function: (*Classifier).wranglerRegistration,
	contracts: map[Meaning]*Contract{
		OnChange:   {Framework: "wrangler", Cached: true, MayBeNil: true, Requeue: wranglerRequeue},
		OnRemove:   {Framework: "wrangler", Cached: true, Finalizes: true, Requeue: wranglerRequeue},
		OnStatus:   {Framework: "wrangler", Request: 1, Requeue: wranglerRequeue},
		OnGenerate: {Framework: "wrangler", Request: 1, Live: true, Requeue: wranglerRequeue},
	},
}

func (c *Classifier) wranglerMethod(method *types.Func, receiver types.Type) Call {
	name, sig := method.Name(), method.Signature()
	switch name {
	case "OnChange", "OnRemove":
		handler, ok := param(sig, 2).Underlying().(*types.Signature)
		if ok && handler.Params().Len() == 2 && c.Of(param(handler, 1)).Class == Object && methodOf(receiver, "Informer") != nil {
			return Call{Meaning: map[string]Meaning{"OnChange": OnChange, "OnRemove": OnRemove}[name], Kind: c.Of(param(handler, 1)).Named}
		}
	case "Enqueue", "EnqueueAfter":
		if methodOf(receiver, "OnChange") != nil {
			return Call{Meaning: QueueAdd, Kind: c.KindServedBy(receiver)}
		}
	case "Get", "List", "GetByIndex":
		if methodOf(receiver, "AddIndexer") != nil && methodOf(receiver, "GetByIndex") != nil {
			return Call{Meaning: map[string]Meaning{"Get": ListerGet, "List": ListerList, "GetByIndex": ListerList}[name], Kind: c.KindServedBy(receiver)}
		}
	}
	return c.methodWithoutContext(method, receiver)
}

// methodWithoutContext recognises wrangler's clients, and client-go's own before v0.18.
// A namespace stands where today's clients have the context, if the method takes one.
func (c *Classifier) methodWithoutContext(method *types.Func, receiver types.Type) Call {
	shape, ok := typedMethods[method.Name()]
	if !ok || !types.IsInterface(receiver) || c.Of(param(method.Signature(), 0)).Class == Context {
		return Call{}
	}
	get := methodOf(receiver, "Get")
	if get == nil || !isNamed(param(get, get.Params().Len()-1), metaPath, "GetOptions") {
		return Call{}
	}
	byName := c.Of(param(method.Signature(), 0)).Class == String
	return Call{Meaning: shape.meaning, Kind: c.KindServedBy(receiver), NoContext: !byName || get.Params().Len() == 2}
}

// wranglerRegistration recognises the generated RegisterKindStatusHandler and RegisterKindGeneratingHandler.
func (c *Classifier) wranglerRegistration(fn *types.Func) Call {
	if !strings.HasPrefix(fn.Name(), "Register") {
		return Call{}
	}
	for meaning, position := range map[Meaning]int{OnStatus: 2, OnGenerate: 3} {
		condition := nameOf(param(fn.Signature(), position))
		handler, ok := param(fn.Signature(), position+2).Underlying().(*types.Signature)
		if ok && strings.HasPrefix(condition, wranglerPaths[0]) && strings.HasSuffix(condition, "/pkg/condition.Cond") {
			return Call{Meaning: meaning, Kind: c.Of(param(handler, 0)).Named}
		}
	}
	return Call{}
}
