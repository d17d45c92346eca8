PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: install demo test lint lint-script compile pytest test-audits test-wheel clean

$(VENV)/installed: pyproject.toml
	@$(PYTHON) -c "import sys; sys.exit(sys.version_info < (3, 11) and 'evogait needs Python 3.11 or later: make PYTHON=python3.11')"
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	@touch $@

$(VENV)/installed-dev: $(VENV)/installed
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[dev]"
	@touch $@

install: $(VENV)/installed

demo: $(VENV)/installed
	$(BIN)/python examples/demo.py

test: lint pytest

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The page's script. This needs npm.
lint-script: $(VENV)/installed
	.ci/lint-script $(BIN)/python

compile: $(VENV)/installed-dev
	$(BIN)/python -m tests.compile

# worksteal keeps a file's tests on one worker, so their browser or cluster starts only once.
pytest: $(VENV)/installed-dev compile
	$(BIN)/pytest -q -n auto --dist worksteal

# Run this after a change to the physics, to the audit or to a shipped champion.
test-audits: $(VENV)/installed-dev compile
	$(BIN)/pytest -q -n auto --whole-audits tests/core/test_shipped.py

test-wheel: $(VENV)/installed-dev
	.ci/wheel $(BIN)/uv $(BIN)/python

clean:
	rm -rf $(VENV) build dist
