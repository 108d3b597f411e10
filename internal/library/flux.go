package library

const fluxPath = "github.com/fluxcd/pkg/runtime"

var flux = framework{
	packages: map[string]symbols{
		fluxPath + "/conditions": conditionSymbols,
		fluxPath + "/patch":      patchHelperSymbols,
	},
	predicates: map[string]Passes{fluxPath + "/predicates.ReconcileRequestedPredicate": NewMetadata},
}
