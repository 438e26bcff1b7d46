PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip --disable-pip-version-check --quiet
SOURCES := $(sort $(shell find core storage compile runtime flows cli -name '*.py'))
# The editable install links each source file, so it is repeated when the list of files changes.
LINKED := build/.linked-$(shell echo $(SOURCES) | cksum | cut -d' ' -f1)

.PHONY: install demo test lint format docs clean

install: $(LINKED)

.venv/.installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(PIP) install -c constraints.txt -e '.[compile,dev]'
	touch $@

$(LINKED): .venv/.installed
	rm -f build/.linked-*
	$(PIP) install --no-deps -e . --config-settings editable_mode=strict
	touch $@

demo: install
	rm -rf build/demo-store
	PREFECT_HOME=build/prefect $(BIN)/claimtree compile examples/corpus --store build/demo-store --model sentences --runner prefect
	$(BIN)/claimtree evidence --store build/demo-store --questions examples/questions.jsonl

test: install
	$(BIN)/pytest -q

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy -p claimtree
	$(BIN)/lint-imports

format: install
	$(BIN)/ruff format .
	$(BIN)/ruff check --fix .

docs: install
	$(BIN)/python -m claimtree.cli.reference > docs/cli.md

clean:
	rm -rf .venv build dist *.egg-info
