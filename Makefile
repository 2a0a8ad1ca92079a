PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo model test

demo: $(VENV)/.app
	$(BIN)/tui-nav sample_data

model: $(VENV)/.app
	$(BIN)/tui-nav model install

test: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -q -n auto

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.app: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[model]'
	touch $@

$(VENV)/.dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@ $(VENV)/.app
