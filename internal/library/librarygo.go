package library

import (
	"go/types"
	"strings"
)

const libraryGoPath = "github.com/openshift/library-go/pkg"

// factorySymbols are those of the controller factory, which other projects have copied.
var factorySymbols = symbols{
	NewBuilder: "New", WithSync: "Factory.WithSync", Complete: "Factory.ToController", ResyncEvery: "Factory.ResyncEvery Factory.ResyncSchedule",
	WithInformers: "Factory.WithInformers Factory.WithInformersQueueKeyFunc Factory.WithInformersQueueKeysFunc Factory.WithFilteredEventsInformers " +
		"Factory.WithFilteredEventsInformersQueueKeyFunc Factory.WithFilteredEventsInformersQueueKeysFunc",
	WatchesRaw: "Factory.WithSyncContext Factory.WithPostStartHooks Factory.WithNamespaceInformer",
	Same:       "Factory.WithBareInformers Factory.WithSyncDegradedOnError Factory.WithControllerInstanceName",
	QueueKey:   "SyncContext.QueueKey", Pure: "SyncContext.Queue", Log: "SyncContext.Recorder", RequeueError: "SyntheticRequeueError",
}

var libraryGo = framework{
	packages: map[string]symbols{
		libraryGoPath + "/controller/factory": factorySymbols,
		libraryGoPath + "/operator/events":    {Log: "*"},
		libraryGoPath + "/operator/v1helpers": {Aggregate: "NewMultiLineAggregate"},
	},
	function: func(c *Classifier, fn *types.Func) Call {
		results := fn.Signature().Results() // ApplyKind gives the object, whether it changed, and an error
		if fn.Pkg().Path() == libraryGoPath+"/operator/resource/resourceapply" && strings.HasPrefix(fn.Name(), "Apply") && results.Len() == 3 {
			return Call{Meaning: Upsert, Kind: c.Of(results.At(0).Type()).Named}
		}
		return Call{}
	},
	contracts: map[Meaning]*Contract{WithSync: {Framework: "controller factory", Resyncs: true, Requeue: queueRequeue}},
}
