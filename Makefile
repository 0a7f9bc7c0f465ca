PYTHON ?= python3
BIN := .venv/bin
# `make run INSTALL_FLAGS=--torch-index=` gets PyTorch with CUDA, for training on a GPU.
INSTALL := $(PYTHON) -m scripts.install $(INSTALL_FLAGS)
# Many tests start a new Python, which would otherwise compile the same code each time.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-browsers test-programs test-lowest lint lint-python lint-web chromium format

run: .venv/app-installed
	$(BIN)/capsule-lab serve

test:
	$(MAKE) -j 2 lint chromium
	OMP_NUM_THREADS=1 $(BIN)/pytest -q -n 2 --dist worksteal -m "not program"

# The benchmarks and the developers' scripts, each at a tiny size. They take minutes even so.
test-programs: chromium
	OMP_NUM_THREADS=1 $(BIN)/pytest -q -n 2 -m program tests/docs

# The main job in Firefox and WebKitGTK, which need a screen, if only a virtual one.
test-browsers: .venv/tools-installed
	$(BIN)/python -m scripts.other_browsers
	OMP_NUM_THREADS=1 xvfb-run -a -s "-screen 0 1600x1200x24" $(BIN)/pytest -q tests/other_browsers

# The tests, or only TESTS=..., on the lowest versions that pyproject.toml allows.
test-lowest:
	$(INSTALL) --lowest --venv .venv-lowest
	$(if $(TESTS),,.venv-lowest/bin/python -m scripts.chromium)
	OMP_NUM_THREADS=1 .venv-lowest/bin/pytest -q $(TESTS)

chromium: .venv/tools-installed
	$(BIN)/python -m scripts.chromium

lint: lint-python lint-web

lint-python: .venv/tools-installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/lint-imports --no-cache --no-logo
	$(BIN)/mypy

lint-web: node_modules/installed
	npx biome ci --colors=off --error-on-warnings
	npx tsc

format: .venv/tools-installed node_modules/installed
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format
	npx biome check --write

.venv/app-installed: requirements.txt pyproject.toml
	$(INSTALL)
	touch $@

.venv/tools-installed: requirements-dev.txt .venv/app-installed
	$(BIN)/pip install -q --no-compile -r requirements-dev.txt
	touch $@

node_modules/installed: package-lock.json
	npm ci --no-audit --no-fund
	touch $@
