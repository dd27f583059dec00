# Every target sets up what it needs in .venv. README.md has the steps without make.
PYTHON ?= python3
JOBS ?= 2

BIN := .venv/bin
PYTEST := $(BIN)/pytest -n $(JOBS)
# Python compiles what it imports, which is a small part of what is installed.
INSTALL := $(BIN)/python -m pip install --quiet --no-compile
REPRODUCE := $(BIN)/python -m evidence_tutorial reproduce --out results --jobs $(JOBS)
SOURCES := _config.yml _toc.yml \
	$(shell find book evidence_tutorial -type f -not -name '*.pyc' -not -path '*/.*')

# The matrices are small: more threads only get in each other's way.
export OMP_NUM_THREADS := 1
export OPENBLAS_NUM_THREADS := 1
# How many chapters the build runs at a time.
export EVIDENCE_TUTORIAL_JOBS := $(JOBS)

.PHONY: book book-full test test-package test-chapters test-slow test-retraining
.PHONY: test-variations test-browser lint lab store papers beyond
.NOTPARALLEL:

# The book as it is published, in _build/html.
book: .venv/book
	rm -rf _build
	$(BIN)/jupyter-book build -W -n --keep-going .
	touch _build/finished

book-full: book

test: test-package test-chapters

test-package: .venv/checks
	$(PYTEST) tests

# Every chapter under nbval. One that asks for a network that is not stored fails.
test-chapters: export EVIDENCE_TUTORIAL_STORE ?= require
test-chapters: .venv/checks
	$(PYTEST) --dist loadscope --nbval-lax --nbval-current-env book

test-slow: .venv/checks
	$(PYTEST) -m slow tests

# Each chapter as a reader might change it. For all its variations, add ONLY=variation.
test-variations: ONLY ?= first
test-variations: .venv/checks
	$(PYTEST) -m variation -k "$(ONLY)" tests/book

# Train both papers and a sample of the rest again, and compare them with the store.
test-retraining: .venv/checks
	$(BIN)/pytest -m retraining tests

# The built book in Chromium. It is built first if it is missing or out of date.
test-browser: .venv/checks _build/finished
	$(PYTEST) -m browser tests/browser

lint: .venv/checks
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

lab: .venv/book
	$(BIN)/jupyter lab book/index.ipynb

# Bring the stored networks up to date. For one chapter, add ARGS="--only size".
store: .venv/book
	$(BIN)/python scripts/rewrite_store.py --jobs $(JOBS) $(ARGS)

# The figures and tables, in results/.
papers beyond: .venv/book
	$(REPRODUCE) --only $@

_build/finished: $(SOURCES)
	$(MAKE) book

.venv/book: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(INSTALL) -r requirements.txt -e .
	touch $@

.venv/checks: tests/requirements.txt .venv/book
	$(INSTALL) -r tests/requirements.txt
	touch $@
