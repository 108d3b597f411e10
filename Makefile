LINTER   := $(CURDIR)/bin/finalizerlint
GOLANGCI := $(CURDIR)/bin/golangci-lint
MODULES  := . e2e tools example
VERSION  ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
PROJECT  ?= example
FUZZTIME ?= 20000x

.PHONY: build demo test race fuzz e2e golangci-lint lint corpus bench dist

build:
	go build -o "$(LINTER)" ./cmd/finalizerlint

# Succeeds if the example's six bugs are found.
demo: build
	@"$(LINTER)" -C example ./... > bin/demo.txt; status=$$?; cat bin/demo.txt; test $$status = 1
	@for rule in unlockedpatch unconditionalwrite finalizerwipe nodenotfound gaterequeue deletionfallthrough; do \
		grep -q "($$rule)$$" bin/demo.txt || { echo "no $$rule finding"; exit 1; }; \
	done

test:
	go test ./...
	go -C tools test ./...

race:
	go test -race ./...

fuzz:
	go test ./internal/patchbody -run '^$$' -fuzz FuzzParse -fuzztime $(FUZZTIME)
	go test ./internal/directive -run '^$$' -fuzz FuzzParse -fuzztime $(FUZZTIME)
	go test ./internal/command/skeleton -run '^$$' -fuzz FuzzScan -fuzztime $(FUZZTIME)

# The tests build and run the linter, which the go command's test cache does not see: hence -count=1.
e2e:
	@test -n "$$KUBEBUILDER_ASSETS" || { \
		echo "Set KUBEBUILDER_ASSETS to a folder with kube-apiserver and etcd. Either of these gives one:"; \
		echo '  export KUBEBUILDER_ASSETS=$$(go run sigs.k8s.io/controller-runtime/tools/setup-envtest@v0.25.3 use -p path)'; \
		echo '  micromamba create -y -p ~/k8s -c conda-forge kubernetes-server etcd && export KUBEBUILDER_ASSETS=~/k8s/bin'; \
		exit 1; }
	go -C e2e test -count=1 -p 1 -timeout 45m ./...

# golangci-lint with the plugin linked in.
golangci-lint:
	go -C e2e build -o "$(GOLANGCI)" ./golangci-lint

lint: golangci-lint
	for module in $(MODULES); do go -C $$module mod tidy -diff && go -C $$module vet ./... || exit 1; done
	for module in $(filter-out example,$(MODULES)); do (cd $$module && "$(GOLANGCI)" run --config "$(CURDIR)/.golangci.yml") || exit 1; done

# CLONES is a folder with a git clone of each repository in corpus/, as OWNER/NAME.
corpus: build
	go -C tools run ./corpus -linter "$(LINTER)" -tables "$(CURDIR)/corpus" -clones "$(abspath $(CLONES))" $(CORPUSFLAGS)

bench: build golangci-lint
	go -C tools run ./bench -linter "$(LINTER)" -golangci "$(GOLANGCI)" -project "$(abspath $(PROJECT))" $(BENCHFLAGS)

dist:
	go -C tools run ./dist -root "$(CURDIR)" -version "$(VERSION)"
