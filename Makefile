# Needs Go, make and a C compiler (for -race). All else is fetched once into the user's cache folder.

VERSION ?= 0.2.0
PULUMI_HOME ?= $(HOME)/.pulumi
KUBERNETES_VERSIONS ?= 1.30.3 1.34.3 1.37.2
DIST_FLAGS ?= -trimpath

MODULES := $(sort $(patsubst %/go.mod,%,$(shell find . -name go.mod -not -path '*/.*' -not -path '*/testdata/*')))
PUBLIC_MODULES := . provider/pulumi provider/terraform
# These share their dependencies' versions. The public ones cannot: theirs are the oldest that a host may have.
NEWEST_MODULES := tests examples bench

BIN := bin
OS = $(or $(GOOS),$(shell go env GOOS))
ARCH = $(or $(GOARCH),$(shell go env GOARCH))
EXE = $(if $(filter windows,$(OS)),.exe)
BUILD = go build $(BUILD_FLAGS) -ldflags '-s -w -X main.version=$(VERSION)' -o '$(CURDIR)/$(BIN)/'
TERRAFORM_MIRROR = $(HOME)/.terraform.d/plugins

# The linter lands in ~/.cache/kubeawait/tools/golangci-lint-VERSION-GO/ (or under XDG_CACHE_HOME).
# To lint a few packages, from within their module: PATH/TO/scripts/tool.sh golangci-lint run ./await/...
TOOL = '$(CURDIR)/scripts/tool.sh'

# Lint and the tests both compile with -race and with nothing else, so that each dependency is compiled once for the two.
RACE = GOFLAGS="$$(go env GOFLAGS) -race"
# The checkers themselves would only be slowed by it.
APICHECK = $(RACE) go -C tests run -race=false ./cmd/apicheck -root ..
FETCH = go -C tests run ./cmd/fetch >/dev/null
# Lint has run go vet's analyzers. The cluster tests run programs that go test cannot see, so their results are never cached.
TEST = go test -race -vet=off -timeout 20m
CLUSTER_TEST = $(TEST) -count 1 -p 2

# $(call each,MODULES,COMMAND) runs the command in every module, and fails at the end if any failed.
each = @failed=; for module in $(1); do echo "$$module:" $(2); (cd $$module && $(2)) || failed="$$failed $$module"; done; \
	[ -z "$$failed" ] || { echo "failed in:$$failed" >&2; exit 1; }

.DEFAULT_GOAL := help
.NOTPARALLEL:
.PHONY: help build command plugins sandbox demo demo-pulumi demo-terraform programs test test-unit test-versions \
	picture compare test-install test-operators test-terraform soak bench lint tidy api api-release docs registry-docs install-providers dist

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  %-18s %s\n", $$1, $$2 }' Makefile

build: command plugins ## Build the command and both plugins into bin/

command:
	$(BUILD) ./cmd/kubeawait
	ln -f $(BIN)/kubeawait$(EXE) $(BIN)/kubectl-await$(EXE)

plugins:
	cd provider/pulumi && $(BUILD) ./cmd/pulumi-resource-kubeawait
	cd provider/terraform && $(BUILD) ./cmd/terraform-provider-kubeawait

sandbox: ## Build bin/sandbox, which runs a throw-away cluster (bin/sandbox up kubectl)
	cd tests && $(BUILD) ./sandbox/cmd/sandbox

demo: command sandbox ## Await a rollout, then a broken update, on a throw-away cluster
	@bin/sandbox run -- scripts/demo.sh

picture: command sandbox ## Redraw the README's picture from a real run; needs tmux
	bin/sandbox run helm -- scripts/picture.sh docs/live-view.svg

compare: command sandbox ## Play the README's comparison with helm --wait and kubectl rollout status
	@bin/sandbox run helm kubectl -- scripts/compare.sh

demo-pulumi: ## The same through Pulumi
	@scripts/demo-pulumi.sh

demo-terraform: ## The same through OpenTofu
	@scripts/demo-terraform.sh

programs: ## Fetch the programs that the tests run
	$(FETCH) etcd kwok pulumi kube-apiserver kubectl tofu helm

test: programs test-unit ## Run every test but those of test-operators, test-terraform and test-install
	go test -vet=off ./await ./apply -run TestSimulation
	$(call each,$(filter-out . ./tests,$(MODULES)),$(TEST) ./...)
	cd tests && $(CLUSTER_TEST) ./...

test-unit: ## Run the root module's tests with the race detector; needs no cluster
	$(TEST) -short ./...

test-versions: ## Run the cluster tests on each of KUBERNETES_VERSIONS
	@for version in $(KUBERNETES_VERSIONS); do \
		echo "Kubernetes $$version"; export KUBEAWAIT_KUBERNETES=$$version; \
		$(FETCH) etcd kube-apiserver kwok && (cd tests && $(CLUSTER_TEST) ./cluster/...) || exit; \
	done

test-operators: ## Run the tests against cert-manager, JobSet and prometheus-operator, which it builds first
	$(FETCH) etcd kube-apiserver kwok cert-manager jobset prometheus-operator
	cd tests && $(CLUSTER_TEST) -parallel 10 -tags operators ./operators

test-terraform: ## Run the Terraform provider's tests on Terraform, which is not open source; needs micromamba
	$(FETCH) terraform etcd kube-apiserver kwok
	cd tests && KUBEAWAIT_TERRAFORM_HOST=terraform $(CLUSTER_TEST) ./terraform

test-install: ## Follow docs/installing.md outside the checkout, with what is committed
	cd tests && $(CLUSTER_TEST) -timeout 40m -tags install ./manual -run TestInstalling

soak: ## Play 1,000,000 new histories of the engine's simulation (SOAK_ROUNDS of 50,000), 10,000 waits on one Client, and 5,000 histories of releases
	go test -vet=off -count 1 ./await -run TestOneClientDoesNotGrow
	@# A history gains nothing from a second core, so each round is a process with one. The live heap is small, hence GOGC.
	seq $(or $(SOAK_ROUNDS),20) | GOGC=800 xargs -P "$$(getconf _NPROCESSORS_ONLN)" -n 1 sh -c \
		'go test -vet=off -count 1 -cpu 1 -timeout 1h ./await -run "^TestSimulation$$" -simulation.histories 50000 -simulation.seed $$(($$0 + $$1 * 50000))' \
		"$$(date +%s)000000"
	GOGC=800 go test -vet=off -count 1 -cpu 1 -timeout 1h ./apply -run '^TestSimulationOfReleases$$' -rapid.checks 5000

bench: ## Run the benchmark
	cd bench && go run .

lint: ## Lint every module and the workflow, type-check for other systems, and check the API against api/
	$(call each,$(MODULES),go mod tidy -diff)
	$(call each,$(MODULES),$(RACE) $(TOOL) golangci-lint run)
	$(TOOL) actionlint .github/workflows/*.yml
	go -C tests run ./cmd/typecheck .. darwin/arm64 windows/amd64
	$(APICHECK) $(PUBLIC_MODULES)

tidy: ## Tidy every module, and bring those on the newest versions into line
	$(call each,$(MODULES),go mod tidy)
	work=$$(mktemp -d) && trap 'rm -r "$$work"' EXIT && export GOWORK="$$work/go.work" && go work init $(NEWEST_MODULES) && go work sync
	$(call each,$(NEWEST_MODULES),go mod tidy)

api: ## Rewrite api/current.txt, the listing of the public API
	$(APICHECK) -write $(PUBLIC_MODULES)

api-release: ## Freeze the API in api/VERSION/, as one that later changes must not break
	$(APICHECK) -freeze $(VERSION) $(PUBLIC_MODULES)

docs: ## Rewrite the manual's tables of settings, flags and operators
	go test -vet=off ./internal/settings ./internal/catalogue ./cmd/kubeawait/internal/cli -run TestTheManual -update

registry-docs: ## Rewrite provider/terraform/docs/, the provider's pages for the registries
	cd provider/terraform && $(BUILD) ./cmd/terraform-provider-kubeawait
	scripts/registry-docs.sh $(BIN) provider/terraform

install-providers: plugins ## Install both plugins for this user's Pulumi, Terraform and OpenTofu
	mkdir -p '$(PULUMI_HOME)/plugins/resource-kubeawait-v$(VERSION)'
	install bin/pulumi-resource-kubeawait$(EXE) '$(PULUMI_HOME)/plugins/resource-kubeawait-v$(VERSION)/'
	for host in registry.terraform.io registry.opentofu.org; do \
		dir='$(TERRAFORM_MIRROR)'/$$host/kubeawait/kubeawait/$(VERSION)/$(OS)_$(ARCH); \
		mkdir -p "$$dir" && install bin/terraform-provider-kubeawait$(EXE) "$$dir/terraform-provider-kubeawait_v$(VERSION)$(EXE)" || exit; \
	done

dist: export CGO_ENABLED ?= 0
dist: ## Build release archives and checksums into dist/, for GOOS and GOARCH
	$(MAKE) build BIN=dist/.bin BUILD_FLAGS='$(DIST_FLAGS)'
	GOOS= GOARCH= go run ./scripts/pack -version $(VERSION) -os $(OS) -arch $(ARCH) -bin dist/.bin -license LICENSE -out dist
	rm -r dist/.bin
