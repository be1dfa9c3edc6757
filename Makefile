PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
READY := $(VENV)/.installed

.PHONY: run test lint wheel-check app app-check

run: $(READY)
	$(BIN)/steward demo

test: $(READY)
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

wheel-check: $(READY)
	PYTHON=$(PYTHON) BUILDER=$(abspath $(BIN))/python .ci/check-install

app:
	$(PYTHON) .ci/app/make_app.py

app-check:
	build/app/venv/bin/python .ci/app/smoke_test.py

$(READY): pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(0 if (3, 11) <= sys.version_info < (3, 15) else "Steward needs Python 3.11 to 3.14: make PYTHON=python3.13")'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable '.[dev,crm,parquet,postgres]'
	touch $@
