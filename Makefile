PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin

.PHONY: demo serve test lint bench requirements

demo: .venv/.installed  ## Simulate a season and serve it
	$(BIN)/crowdsurvey demo --port $(PORT)

serve: .venv/.installed  ## Serve the real installation
	$(BIN)/crowdsurvey serve --port $(PORT)

test: .venv/.installed-dev
	$(BIN)/pytest --numprocesses auto

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.installed-dev  ## Time it beside its peers; docs/performance.md explains ARGS
	$(BIN)/python -m benchmarks $(ARGS)

requirements:  ## Pin the dependencies again; needs uv
	uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate pyproject.toml -o requirements.txt

.venv/.installed: pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --requirement requirements.txt --editable .
	touch $@

.venv/.installed-dev: .venv/.installed
	$(BIN)/python -m pip install --quiet --constraint requirements.txt --editable '.[dev]'
	touch $@
