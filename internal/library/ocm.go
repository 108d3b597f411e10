package library

const (
	ocmPath        = "open-cluster-management.io"
	ocmPatcherPath = ocmPath + "/sdk-go/pkg/patcher"
)

// PatcherUnlocked is the option by which a patcher leaves the resourceVersion out.
const PatcherUnlocked = "IgnoreResourceVersion"

var openClusterManagement = framework{
	packages: map[string]symbols{
		ocmPath + "/addon-framework/pkg/basecontroller/factory": factorySymbols,
		ocmPath + "/sdk-go/pkg/basecontroller/factory":          factorySymbols,
		ocmPath + "/sdk-go/pkg/basecontroller/events":           {Log: "*"},
		ocmPath + "/sdk-go/pkg/logging":                         {Log: "*"},
		ocmPatcherPath: {
			PatcherAdd: "Patcher.AddFinalizer", PatcherRemove: "Patcher.RemoveFinalizer", PatcherOptions: "Patcher.WithOptions",
			PatcherStatus: "Patcher.PatchStatus", PatcherSpec: "Patcher.PatchSpec Patcher.PatchLabelAnnotations",
		},
	},
	configured: []string{ocmPatcherPath + ".Patcher"},
}
