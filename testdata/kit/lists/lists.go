// Package lists knows nothing of Kubernetes, and is reached only through another package.
package lists

func Has(list []string, s string) bool {
	for _, item := range list {
		if item == s {
			return true
		}
	}
	return false
}

func Without(list []string, s string) (rest []string) {
	for _, item := range list {
		if item != s {
			rest = append(rest, item)
		}
	}
	return rest
}
