PYTHON ?= python3
BIN := .venv/bin

.PHONY: book test test-published lint bench measurements reference pins clean

book: .venv/.installed  ## the book, in _build/html
	$(BIN)/tonelib build

test: .venv/.installed-dev
	$(BIN)/pytest -n 2 --dist loadfile --ignore tests/published --ignore tests/training

test-published: .venv/.installed-dev  ## after `make book`; needs Chromium, and installs PyTorch
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[train]"
	$(BIN)/pytest -n 2 --dist loadfile tests/published tests/training

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/.installed-dev  ## side by side with ../shared/baseline, into _build/benchmarks.json
	$(BIN)/python benchmarks/speed.py $(JOBS)

measurements: .venv/.installed  ## the embedded measurements, from ../shared/speech
	$(BIN)/python -m tonelib.measuring write ../shared/speech

reference: book  ## accept this run as the one that `tonelib check` compares with
	cp _build/results.json tonelib/reference.json

pins:  ## the newest versions that work together, into constraints.txt
	$(PYTHON) -m venv --clear _build/pins
	_build/pins/bin/python -m pip install --quiet ".[dev,train]"
	_build/pins/bin/python -m pip freeze --exclude tonelib | sed 's/+.*//' > constraints.txt

clean:
	rm -rf _build

.venv/.installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable .
	touch $@

.venv/.installed-dev: .venv/.installed
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@
