package library

const crossplanePath = "github.com/crossplane/crossplane-runtime"

var crossplane = func() framework {
	f := framework{packages: map[string]symbols{}, predicates: map[string]Passes{}}
	for _, root := range []string{crossplanePath, crossplanePath + "/v2"} {
		f.packages[root+"/pkg/errors"] = wrapSymbols
		f.packages[root+"/pkg/meta"] = symbols{
			AddFinalizer: "AddFinalizer", RemoveFinalizer: "RemoveFinalizer", ContainsFinalizer: "FinalizerExists", IsDeleting: "WasDeleted",
		}
		f.packages[root+"/pkg/resource"] = symbols{
			SavedAdd:       "APIFinalizer.AddFinalizer Finalizer.AddFinalizer",
			SavedRemove:    "APIFinalizer.RemoveFinalizer Finalizer.RemoveFinalizer",
			Upsert:         "Applicator.Apply APIPatchingApplicator.Apply APIUpdatingApplicator.Apply",
			IgnoreNotFound: "IgnoreNotFound",
		}
		f.predicates[root+"/pkg/resource.DesiredStateChanged"] = NewGeneration
	}
	return f
}()
