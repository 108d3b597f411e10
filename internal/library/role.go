package library

import (
	"go/types"
	"slices"
)

// Role is what calls a function.
type Role uint8

// The roles.
const (
	Helper       Role = iota
	Reconciler        // a framework, or a queue's worker, calls it with a key or with the object
	EventHandler      // an informer calls it with the objects of its cache
	Peripheral        // start-up code, a runnable, a webhook, a command or a server: not retried by a queue
	Validator         // a webhook that may be asked to admit an update
)

// IsPeripheral reports whether no queue retries a function of the role.
func (r Role) IsPeripheral() bool { return r >= Peripheral }

// Contract is what a framework gives a reconcile entry, and does with what that returns.
type Contract struct {
	Framework string
	// Request is the parameter with the key or the object, counted back from the last, which is 0. It may be [NoRequest].
	Request int
	// Live is true if the object is never being deleted. Finalizes is true if it always is,
	// and the framework removes its own finalizer when the entry succeeds.
	Live, Finalizes bool
	// Cached is true if the object is the informer's own, and MayBeNil if it is nil once it has gone.
	Cached, MayBeNil bool
	// DropsNotFound is true if the key is not tried again after a NotFound, and DropsErrors if not after any error.
	DropsNotFound, DropsErrors bool
	// MayGiveUp is true if the retries may be limited.
	MayGiveUp bool
	// Resyncs is true if the project chooses how often every object is reconciled again. Elsewhere that takes hours.
	Resyncs bool
	// Requeue says how the entry asks to be called again, in words that can follow "or".
	Requeue string
}

// NoRequest is the Request of an entry that is told nothing.
const NoRequest = -1

// RoleOf tells the role of a function from its shape. A function literal has no name. Only a Reconciler has a contract.
// An entry whose shape says nothing gets its role where it is registered.
func (c *Classifier) RoleOf(name string, sig *types.Signature) (Role, *Contract) {
	for _, f := range slices.Backward(c.frameworks) {
		if f.entry != nil {
			if contract := f.entry(c, name, sig); contract != nil {
				return Reconciler, contract
			}
		}
		if f.role != nil {
			if role := f.role(c, name, sig); role != Helper {
				return role, nil
			}
		}
	}
	return Helper, nil
}

// ContractOf gives the contract of the function that a call with the meaning registers, or nil.
func ContractOf(meaning Meaning) *Contract {
	for _, f := range frameworks {
		if contract := f.contracts[meaning]; contract != nil {
			return contract
		}
	}
	return nil
}
