package library

const crossplanePath = "github.com/crossplane/crossplane-runtime"

var crossplane = framework{packages: func() map[string]symbols {
	packages := map[string]symbols{}
	for _, root := range []string{crossplanePath, crossplanePath + "/v2"} {
		packages[root+"/pkg/errors"] = wrapSymbols
		packages[root+"/pkg/meta"] = symbols{
			AddFinalizer: "AddFinalizer", RemoveFinalizer: "RemoveFinalizer", ContainsFinalizer: "FinalizerExists", IsDeleting: "WasDeleted",
		}
		packages[root+"/pkg/resource"] = symbols{
			SavedAdd:       "APIFinalizer.AddFinalizer Finalizer.AddFinalizer",
			SavedRemove:    "APIFinalizer.RemoveFinalizer Finalizer.RemoveFinalizer",
			IgnoreNotFound: "IgnoreNotFound",
		}
	}
	return packages
}()}
