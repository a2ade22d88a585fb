.DEFAULT_GOAL := help
.DELETE_ON_ERROR:
.NOTPARALLEL:
MAKEFLAGS += --no-print-directory

BIN := .venv/bin
PIP_INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python
NPM := cd frontend && ../$(BIN)/python ../scripts/npm.py
# A background job inherits an ignored SIGINT, which would stall the tests of Ctrl-C.
PYTEST := env --default-signal=INT $(BIN)/pytest
# More processes than two cores have, since many tests wait. JOBS=0 runs the tests in pytest's own process.
JOBS := 3
LOCK := $(BIN)/uv pip compile --quiet --universal --python-version 3.11 --generate-hashes --custom-compile-command "make lock"

# Each of these files stands for a step that is done, so a step runs again only when its inputs change.
INSTALLER := .venv/.installer
BACKEND := .venv/.backend
DEV_TOOLS := .venv/.dev-tools
FUZZ_TOOLS := .venv/.fuzz-tools
NODE_MODULES := frontend/node_modules/.package-lock.json
WEB := backend/pmemdash/web/index.html
WEB_SOURCES := $(shell find frontend/src frontend/public 2>/dev/null) $(wildcard frontend/*.html frontend/*.json frontend/*.config.*)

# Programs that only the checks use, from conda-forge.
COMPOSE := .venv/tools/docker-compose-5/bin/docker-compose
ACTIONLINT := .venv/tools/actionlint-1.7/bin/actionlint
SHELLCHECK := .venv/tools/shellcheck-0/bin/shellcheck
PWSH := .venv/tools/powershell-7/bin/pwsh

.PHONY: help run install dev test test-tools test-programs test-quick test-slow test-python test-frontend test-e2e lint \
	lint-python lint-frontend lint-migrations lint-client lint-repository lab lab-down test-lab faults bench \
	fuzz format client baseline dump lock fuzz-api screenshots wheel hooks system-packages

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / { printf "  make %-16s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

run: install ## Install what is needed and start pmemdash (ARGS="--port 9000")
	@exec $(BIN)/pmemdash up $(ARGS)

install: $(BACKEND) $(WEB) ## Install into .venv and build the front end

dev: $(DEV_TOOLS) $(WEB) ## Start with live reload on port 5173, with data in .dev
	@exec scripts/dev.sh

lab: $(BACKEND) ## Start hosts and a guest on this machine, and register them in the running instance
	@$(BIN)/python -m workers.lab up $(ARGS)

lab-down: $(BACKEND) ## Unregister the lab and remove it
	@$(BIN)/python -m workers.lab down $(ARGS)

test: test-python test-frontend test-e2e ## Install what is needed and run every test

# Tests start hundreds of Python processes, and each would compile the project again.
test-quick test-slow test-python test-lab test-e2e: export PYTHONDONTWRITEBYTECODE :=

test-tools: test-programs $(WEB) ## Install what checks and tests need
	@scripts/find-chromium.sh >/dev/null

test-programs: $(DEV_TOOLS) $(COMPOSE) $(ACTIONLINT) $(SHELLCHECK) $(PWSH) system-packages
	@$(BIN)/python -m workers.lab.vsphere.build

test-quick: $(DEV_TOOLS) $(WEB) $(ACTIONLINT) $(SHELLCHECK) ## The Python tests that start no worker or host (ARGS="-k fio")
	$(PYTEST) -n $(JOBS) -m "not slow" $(ARGS)

test-slow: $(DEV_TOOLS) $(WEB) $(PWSH) system-packages ## The other Python tests
	$(PYTEST) -n $(JOBS) -m slow --durations=40 $(ARGS)

test-python: $(DEV_TOOLS) $(WEB) $(ACTIONLINT) $(SHELLCHECK) $(PWSH) system-packages ## pytest, on real PostgreSQL, Redis, Celery, sshd and fio
	$(PYTEST) -n $(JOBS) --durations=10 $(ARGS)

test-lab: $(DEV_TOOLS) $(WEB) ## The tests on libvirt and QEMU, which need root or sudo
	PMEMDASH_CHROMIUM=$$(scripts/find-chromium.sh) && export PMEMDASH_CHROMIUM && $(PYTEST) -m lab --durations=10 $(ARGS)

faults: $(DEV_TOOLS) system-packages ## Strike a throw-away instance with faults (ARGS="--seed 1 --count 100", or --only NAME)
	@PYTHONDONTWRITEBYTECODE= $(BIN)/python -m workers.faults $(ARGS)

bench: $(DEV_TOOLS) $(WEB) system-packages ## Measure at a lab's size, beside baselines (ARGS="compare upload")
	@PYTHONDONTWRITEBYTECODE= $(BIN)/python -m backend.benchmarks $(ARGS)

fuzz-api: $(DEV_TOOLS) ## Send odd requests to every operation of the API (ARGS="--examples 100 --seed 7")
	PYTHONHASHSEED=0 $(BIN)/python -m testing.api_fuzz $(ARGS)

test-frontend: $(BACKEND) $(NODE_MODULES) ## Vitest
	$(NPM) run test

test-e2e: $(DEV_TOOLS) $(WEB) system-packages ## Playwright, in Chromium
	PMEMDASH_CHROMIUM=$$(scripts/find-chromium.sh) && export PMEMDASH_CHROMIUM && $(NPM) run e2e

fuzz: $(FUZZ_TOOLS) ## Fuzz the parsers with Atheris (ARGS="iostat plans --seconds 300")
	@$(BIN)/python -m backend.fuzz $(ARGS)

lint: lint-python lint-frontend lint-migrations lint-client lint-repository ## Run every static check

lint-python: $(DEV_TOOLS) ## Ruff, mypy and import-linter
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

lint-frontend: $(NODE_MODULES) ## ESLint and tsc
	$(NPM) run lint
	$(NPM) run typecheck

lint-migrations: $(DEV_TOOLS) ## Check that the migrations match the models
	$(BIN)/python -m scripts.check_migrations

lint-client: $(NODE_MODULES) ## Check that the API client is current
	scripts/check-client.sh

lint-repository: $(DEV_TOOLS) $(COMPOSE) $(ACTIONLINT) $(SHELLCHECK) ## Compose, workflows, scripts, spelling and lock files
	$(COMPOSE) config --quiet
	$(ACTIONLINT) -shellcheck $(SHELLCHECK)
	$(SHELLCHECK) scripts/*.sh docker/*.sh workers/lab/*.sh workers/lab/guest/*.sh .ci/run
	@# These are joined before they run, so their variables cross files.
	git ls-files -z 'backend/*.sh' | xargs -0 $(SHELLCHECK) --shell=sh --severity=warning --exclude=SC2034,SC2154
	git ls-files -z '*.md' | xargs -0 $(BIN)/codespell
	@echo "Checking that the lock files name no registry"
	@grep -nE '://' requirements/*.txt; [ $$? = 1 ]
	@grep -n -m 3 '"resolved": *"http' frontend/package-lock.json; [ $$? = 1 ]

format: $(DEV_TOOLS) $(NODE_MODULES) ## Format the code and apply the linters' fixes
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .
	$(NPM) run lint -- --fix
	$(NPM) run --if-present format

client: $(NODE_MODULES) ## Regenerate the front end's API client
	$(NPM) run client

baseline: $(DEV_TOOLS) ## Promise today's API, commands, plan schema and parameters to later releases
	$(BIN)/python -m backend.tests.compatibility.baseline $(ARGS)

dump: $(DEV_TOOLS) ## Add a dump of today's schema to those that later releases must open
	$(BIN)/python -m backend.tests.compatibility.make_dump $(ARGS)

lock: $(INSTALLER) ## Bring requirements/ in line with pyproject.toml (ARGS=--upgrade)
	$(LOCK) $(ARGS) pyproject.toml -o requirements/runtime.txt
	$(LOCK) $(ARGS) --group installer -o requirements/installer.txt
	$(LOCK) $(ARGS) --group build -c requirements/runtime.txt -o requirements/build.txt
	$(LOCK) $(ARGS) --group dev -c requirements/runtime.txt -c requirements/build.txt -o requirements/dev.txt
	$(LOCK) $(ARGS) --group fuzz -o requirements/fuzz.txt

screenshots: $(DEV_TOOLS) $(WEB) system-packages ## Take the README's pictures again, of a new instance
	$(NPM) run e2e -- --config playwright.readme.config.ts

wheel: $(BACKEND) ## Build a wheel, front end included, into dist/
	$(BIN)/uv build --wheel --python $(BIN)/python --no-build-isolation

hooks: $(DEV_TOOLS) ## Run the quick checks before each commit
	$(BIN)/pre-commit install

system-packages:
	@scripts/system-packages.sh fio sysstat openssh-server openssh-client sudo busybox curl jq \
		sysbench mariadb-server-core mariadb-client postgresql redis-server default-jdk-headless tcl

$(INSTALLER): requirements/installer.txt
	@scripts/make-venv.sh
	@touch $@

# The second command of each pair may download nothing, so it fails if the lock files lack a dependency.
$(BACKEND): $(INSTALLER) pyproject.toml requirements/runtime.txt requirements/build.txt
	@echo "Installing Python packages"
	@$(PIP_INSTALL) --compile-bytecode --require-hashes -r requirements/runtime.txt -r requirements/build.txt
	@$(PIP_INSTALL) --no-index --no-build-isolation --editable . || { echo "If pyproject.toml changed, run: make lock"; exit 1; }
	@touch $@

$(DEV_TOOLS): $(BACKEND) requirements/dev.txt
	@echo "Installing development tools"
	@$(PIP_INSTALL) --require-hashes -r requirements/dev.txt
	@$(PIP_INSTALL) --no-index --group dev || { echo "If pyproject.toml changed, run: make lock"; exit 1; }
	@touch $@

$(FUZZ_TOOLS): $(DEV_TOOLS) requirements/fuzz.txt
	@$(PIP_INSTALL) --require-hashes -r requirements/fuzz.txt
	@touch $@

$(NODE_MODULES): frontend/package.json frontend/package-lock.json | $(BACKEND)
	@echo "Installing front-end packages"
	@$(NPM) ci --include=dev --loglevel=error

$(WEB): $(NODE_MODULES) $(WEB_SOURCES) | $(BACKEND)
	@echo "Building the front end"
	@$(NPM) run --silent build -- --logLevel warn
	@touch $@

$(COMPOSE): SPEC := docker-compose 5.*
$(ACTIONLINT): SPEC := actionlint 1.7.*
$(SHELLCHECK): SPEC := shellcheck 0.*
$(PWSH): SPEC := powershell 7.*
$(COMPOSE) $(ACTIONLINT) $(SHELLCHECK) $(PWSH): | $(BACKEND)
	$(BIN)/python -m pmemdash.embedded.conda "$$PWD/$(patsubst %/bin,%,$(@D))" "$(SPEC)"
