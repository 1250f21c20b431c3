PYTHON ?= python3
BIN := .venv/bin

.PHONY: test lint

.venv/dev: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev,cluster,transformer]'
	touch $@

test: .venv/dev
	$(BIN)/pytest --quiet --numprocesses 2

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
