# `make help` lists the targets. Each installs what it lacks, and says so first.

# Everything is compiled in one of two ways, so that the build cache is shared: as it is released,
# or with the race detector, which needs a C compiler.
export GOFLAGS += -trimpath
export CGO_ENABLED := 0

# Runs a command with one PostgreSQL for all the packages that it tests.
WITH_POSTGRES := go run ./internal/testkit/dbtest/withpostgres
# golangci-lint runs vet. Without GORACE, each package would sleep for a second before it exits.
RACE_TEST := $(WITH_POSTGRES) env CGO_ENABLED=1 GORACE=atexit_sleep_ms=0 go test -race -vet off -count 1
BROWSER_TEST := HOTELIERKIT_BIN="$(CURDIR)/bin/hotelierkit" npm --prefix views run

# Property tests draw the same cases on every run. RAPID_SEED=0 draws new ones.
export RAPID_SEED ?= 1
export RAPID_NOFAILFILE := 1

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
PLATFORMS ?= linux-amd64 linux-arm64 darwin-amd64 darwin-arm64
DIST ?= dist

GOLANGCI_VERSION := v2.15.0
GOLANGCI := .tools/golangci-lint-$(GOLANGCI_VERSION)/golangci-lint
NODE_MODULES := views/node_modules/.package-lock.json
NPM := npm --prefix views
SETUP := sh deploy/setup.sh
GO_TEST_NEEDS := postgres pgbouncer cc nginx curl

# The checksum of every generated file, in name order.
GENERATED := find views static -name node_modules -prune -o -type f \
	\( -name '*_templ.go' -o -path 'static/js/*' -o -path 'static/widget/*' \) -exec cksum {} + | sort -k 3

.PHONY: help setup build run test test-go test-browser test-unit test-slow test-slow-go test-slow-browser \
	lint generate verify fuzz bench chaos schema-dump release check-alpinebits check-versions check-wordpress

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  %-18s %s\n", $$1, $$2 }' Makefile

setup: ## Install all that the checks need, so that targets can run side by side
	@$(SETUP) go postgres patroni pgbouncer cc nginx postfix curl openssl xmllint node chromium firefox \
		$(if $(filter Linux,$(shell uname)),webkit)
	@$(MAKE) --no-print-directory $(NODE_MODULES) $(GOLANGCI)

# NEEDS comes from the goal, so that whatever is lacking is known before the first build.
build: ## Build bin/hotelierkit
	@$(SETUP) go $(NEEDS)
	go build -o bin/hotelierkit ./cmd/hotelierkit

run: NEEDS := postgres
run: build ## Start the demo
	@$(SETUP) $(NEEDS)
	bin/hotelierkit serve --demo

test: NEEDS := $(GO_TEST_NEEDS) node chromium
test: test-go test-browser test-unit ## Run the Go, browser and unit tests

test-go: build ## Run the Go tests, with the race detector
	@$(SETUP) $(GO_TEST_NEEDS)
	$(RACE_TEST) ./...

test-browser: build $(NODE_MODULES) ## Run the browser tests
	@$(SETUP) postgres chromium
	$(BROWSER_TEST) test

test-unit: $(NODE_MODULES) ## Run the outbox's tests, which need no browser
	$(NPM) run test:unit

test-slow: test-slow-go test-slow-browser ## Run the tests that wait out real timeouts, or need Firefox or WebKit

test-slow-go: build
	@$(SETUP) postgres patroni cc nginx postfix
	$(RACE_TEST) -tags slow -run '^TestSlow' -timeout 30m -p 4 -parallel 8 \
		$$(grep -rlE '^//go:build .*slow' --include '*_test.go' cmd internal | sed 's|^|./|; s|/[^/]*$$||' | sort -u)

test-slow-browser: build $(NODE_MODULES)
	@$(SETUP) postgres nginx openssl chromium firefox webkit
	$(BROWSER_TEST) test:slow

lint: $(GOLANGCI) $(NODE_MODULES) ## Run golangci-lint, Biome and tsc
	$(GOLANGCI) run
	$(NPM) run lint
	$(NPM) run typecheck

generate: $(NODE_MODULES) ## Rebuild the templ code and the scripts in static/
	go tool templ generate
	$(NPM) run build

verify: $(NODE_MODULES) ## Fail if a generated file was out of date
	@mkdir -p .tools && $(GENERATED) > .tools/generated
	@$(MAKE) --no-print-directory generate
	@$(GENERATED) | diff .tools/generated - || { echo "These generated files were out of date: commit them."; exit 1; }

fuzz: ## Run each fuzz target for FUZZTIME (10s)
	@grep -rE '^func Fuzz' --include '*_test.go' cmd internal | sed -E 's|/[^/]*:func | |; s|\(.*||' | \
		while read -r package target; do \
			go test -run '^$$' -fuzz "^$$target$$" -fuzztime $(or $(FUZZTIME),10s) "./$$package" || exit; \
		done

bench: build ## Measure against the targets; ARGS=--help lists the scenarios
	@$(SETUP) postgres
	go run ./cmd/bench --binary bin/hotelierkit $(ARGS)

chaos: ## Send ENQUIRIES (50000) through ROUNDS and SLOW_ROUNDS of faults chosen by SEED, and check that none is lost
	@$(SETUP) postgres patroni nginx
	go test -tags slow -run '^TestSlowChaos' -count 1 -timeout 6h -v ./internal/systemtest \
		-enquiries $(or $(ENQUIRIES),50000) -seed $(or $(SEED),$$(date +%s)) \
		-rounds $(or $(ROUNDS),0) -slow-rounds $(or $(SLOW_ROUNDS),0)

schema-dump: ## Write the present schema's dump, which every later version must open
	@$(SETUP) postgres
	go test -run '^TestEveryReleasedSchema' -count 1 ./internal/systemtest -write-dump

release: ## Build an archive for each of PLATFORMS in dist/
	@set -e; for platform in $(PLATFORMS); do \
		name=hotelierkit-$(VERSION)-$$platform; \
		mkdir -p "$(DIST)/$$name"; \
		GOOS=$${platform%-*} GOARCH=$${platform#*-} \
			go build -ldflags '-s -w -X main.version=$(VERSION)' -o "$(DIST)/$$name/" ./cmd/hotelierkit; \
		cp -R README.md docs deploy "$(DIST)/$$name/"; \
		tar -C "$(DIST)" -czf "$(DIST)/$$name.tar.gz" "$$name"; \
		rm -r "$(DIST)/$$name"; \
		echo "$(DIST)/$$name.tar.gz"; \
	done

check-alpinebits: ## Validate AlpineBits answers against the public schemas in SCHEMAS
	@test -d "$(SCHEMAS)" || { echo "Name the folder of the schemas: make check-alpinebits SCHEMAS=folder"; exit 1; }
	@$(SETUP) postgres xmllint
	ALPINEBITS_SCHEMAS="$$(cd "$(SCHEMAS)" && pwd)" go test -vet off -tags alpinebits ./internal/alpinebits/... ./internal/web/pms/...

check-versions: build ## Back up and restore between the usual PostgreSQL and the one whose programs are in POSTGRES
	@test -x "$(POSTGRES)/initdb" || { echo "Name the folder of another version's programs: make check-versions POSTGRES=folder"; exit 1; }
	@$(SETUP) postgres
	OTHER_POSTGRES_BIN="$$(cd "$(POSTGRES)" && pwd)" \
		go test -vet off -count 1 -tags slow,versions -run '^TestBackupsRestoreAcrossVersions' ./internal/systemtest

check-wordpress: build $(NODE_MODULES) ## Run the embedding recipes in Debian's WordPress, with the plugins in PLUGINS
	@test -z "$(PLUGINS)" -o -d "$(PLUGINS)" || { echo "PLUGINS must be a folder with a folder for each plugin."; exit 1; }
	@$(SETUP) postgres chromium wordpress
	WORDPRESS_PLUGINS="$(abspath $(PLUGINS))" $(BROWSER_TEST) test:wordpress

$(GOLANGCI):
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_VERSION)

$(NODE_MODULES): views/package-lock.json
	@$(SETUP) node
	$(NPM) ci
