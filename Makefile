# Each target sets up what it needs in .venv, so any of them works as the first command in a clone.

PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python
export PATH := $(BIN):$(PATH)

# Without bytecode, every process that a test starts would compile its imports again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo install test test-quick test-slow lint format conformance bench pin

demo: .venv/.local  ## Show the whole loop on a throwaway database
	@$(BIN)/afterwit demo

install: .venv/.dev  ## Everything for development and `cdk deploy`

test: .venv/.dev  ## Lint, types, import contracts and the quick tests
	@$(MAKE) --no-print-directory --jobs=2 lint test-quick

test-quick: .venv/.dev
	$(BIN)/pytest -q -n auto --maxprocesses 8 --dist worksteal

test-slow: .venv/.dev  ## Browser, kills, Schemathesis, the Lambda bundle and real embeddings
	$(BIN)/pytest -q -n 2 --dist loadfile -m slow

lint: .venv/.dev
	$(BIN)/ruff check --quiet
	$(BIN)/ruff format --quiet --check
	$(BIN)/lint-imports
	$(BIN)/mypy

format: .venv/.dev
	$(BIN)/ruff check --quiet --fix-only
	$(BIN)/ruff format --quiet

conformance: .venv/.dev  ## The official MCP conformance suite, which `test-slow` includes
	$(BIN)/pytest -v -m slow tests/gateway/test_conformance.py

bench: .venv/.dev  ## The scorecard, beside the peers; ARGS=--small is the short one that CI prints
	$(BIN)/python -m tests.benchmarks.scorecard $(ARGS)

pin: .venv/.uv  ## Pin pyproject.toml's dependencies; ARGS=--upgrade moves them all
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --all-extras --group dev --group infra \
		--no-header --no-annotate pyproject.toml --output-file requirements.txt $(ARGS)

.venv/.uv:
	@echo "Setting up .venv"
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Afterwit needs Python 3.11 or later: set PYTHON.")'
	@$(PYTHON) -m venv .venv
	@$(BIN)/pip --disable-pip-version-check install -qq --constraint requirements.txt uv
	@touch $@

.venv/.local: pyproject.toml requirements.txt | .venv/.uv
	@$(INSTALL) --constraint requirements.txt --editable ".[local]"
	@touch $@

.venv/.dev: pyproject.toml requirements.txt | .venv/.uv
	@$(INSTALL) --requirement requirements.txt --editable .
	@touch $@ .venv/.local
