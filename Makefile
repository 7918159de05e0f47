PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin

.PHONY: run test lint generated

run: .venv/.installed
	$(BIN)/sparkgauge serve --port $(PORT)

test: .venv/.installed-dev
	$(BIN)/pytest --numprocesses=2 --dist=loadfile $(ARGS)

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python manage.py makemigrations --check --dry-run --settings tests.settings
	$(BIN)/python manage.py spectacular --validate --fail-on-warn --settings tests.settings | diff api/openapi.yaml -

# The committed files that follow from the code.
generated: .venv/.installed-dev
	$(BIN)/python manage.py spectacular --file api/openapi.yaml --settings tests.settings
	$(BIN)/python -m sizing.core.guide docs/findings

.venv/.installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/.installed-dev: .venv/.installed requirements-dev.txt
	$(BIN)/pip install --quiet --requirement requirements-dev.txt
	touch $@
