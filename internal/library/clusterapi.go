package library

const capiUtilPath = "sigs.k8s.io/cluster-api/util"

var (
	conditionSymbols   = symbols{ConditionHolds: "IsTrue IsReady Get Has", ConditionFails: "IsFalse IsUnknown"}
	patchHelperSymbols = symbols{NewPatchHelper: "NewHelper NewSerialPatcher", HelperPatch: "Helper.Patch SerialPatcher.Patch"}
)

var clusterAPI = framework{
	packages: map[string]symbols{
		capiUtilPath: {
			GetOwner:   "GetOwnerCluster GetOwnerMachine GetOwnerMachinePool",
			GetRelated: "GetClusterFromMetadata GetMachineByName", GetParent: "GetClusterByName",
			ObjectKey: "ObjectKey",
		},
		capiUtilPath + "/annotations":                   {Paused: "IsPaused HasPaused IsExternallyManaged"},
		capiUtilPath + "/conditions":                    conditionSymbols,
		capiUtilPath + "/conditions/deprecated/v1beta1": conditionSymbols,
		capiUtilPath + "/controller":                    builderSymbols,
		capiUtilPath + "/deprecated/v1beta1/conditions": conditionSymbols,
		capiUtilPath + "/deprecated/v1beta1/patch":      patchHelperSymbols,
		capiUtilPath + "/deprecated/v1beta1/paused":     {Paused: "EnsurePausedCondition"},
		capiUtilPath + "/finalizers":                    {EnsureFinalizer: "EnsureFinalizer"},
		capiUtilPath + "/patch":                         patchHelperSymbols,
		capiUtilPath + "/paused":                        {Paused: "EnsurePausedCondition"},
	},
}
