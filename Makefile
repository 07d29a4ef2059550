PYTHON ?= python3
GAME ?= bundles/foxfire
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: run test lint firmware wheel

run: $(INSTALLED)
	$(BIN)/twinbeam run "$(GAME)"

test: lint
	$(BIN)/pytest -n 2 host tests

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

firmware: $(INSTALLED)
	$(BIN)/python -m twinbeam.build --out build

# A wheel that carries the images, for machines without the toolchain.
wheel: $(INSTALLED)
	$(BIN)/python -m twinbeam.build --out host/twinbeam/data/images
	$(BIN)/pip wheel --no-deps --wheel-dir dist .; status=$$?; rm -r host/twinbeam/data; exit $$status

$(INSTALLED): pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable ".[test]"
	touch $@
