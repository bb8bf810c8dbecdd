PYTHON ?= python3
BIN := .venv/bin
# More workers than a small machine has cores: many tests wait on ports.
PYTEST := $(BIN)/pytest -n 4 --dist worksteal

.PHONY: run install test test-slow test-32bit test-pico test-chips test-microbit test-browser test-install test-oldest fuzz lint flash bench lock

run: install
	@if $(BIN)/lexibot micropython >/dev/null; then on=micropython; \
	else on=virtual; echo "MicroPython cannot be had here, so the robots are virtual."; fi; \
	$(BIN)/lexibot run lexicon --robots 5 --meanings food,water,home,danger,friend --on $$on

install: .venv/installed

.venv/installed: pyproject.toml requirements.lock
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint requirements.lock --editable ".[dev]"
	$(BIN)/python -m compileall -q shared host
	touch $@

test: install
	$(PYTEST)

test-slow: install
	$(PYTEST) -m slow

# Needs Node.
test-32bit: install
	$(PYTEST) -m wasm

# Needs Node, and UF2=a MicroPython image for the Pico.
test-pico: install
	LEXIBOT_UF2="$(abspath $(UF2))" $(BIN)/pytest -m pico

# Needs what test-pico needs, for the team of both.
test-microbit: install
	LEXIBOT_UF2="$(abspath $(UF2))" $(BIN)/pytest -m microbit

# Needs Linux with qemu-user, and CHIPS=a folder of MicroPython images (see docs/architecture.md).
test-chips: install
	LEXIBOT_CHIPS="$(abspath $(CHIPS))" $(BIN)/pytest -n 2 --dist worksteal -m chips

# Needs Chromium.
test-browser: install
	$(BIN)/pytest -m browser

# Needs what test-pico needs. PYTHONS="python3.11 python3.13" names the interpreters.
test-install: install
	LEXIBOT_UF2="$(abspath $(UF2))" LEXIBOT_PYTHONS="$(or $(PYTHONS),$(PYTHON))" $(PYTEST) -m install

# A few tests of each dependency, on the oldest versions that pyproject.toml allows.
OLDEST := .venv/oldest
test-oldest: install
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(OLDEST)
	$(BIN)/uv pip install --quiet --python $(OLDEST) --resolution lowest-direct \
		--editable ".[dask,graphs,gym,pandas]"
	$(BIN)/uv pip install --quiet --python $(OLDEST) --constraint requirements.lock \
		hypothesis playwright pyte pytest pytest-timeout pytest-xdist
	$(OLDEST)/bin/pytest -n 2 --dist worksteal -m "not browser and not pico" @tests/oldest.txt

fuzz: install
	$(BIN)/python -m tools.fuzz -seed=1 -runs=50000 -verbosity=0 -print_final_stats=1

lint: install
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -m tools.check_firmware_types

flash: install
	$(BIN)/lexibot flash

# Needs a C compiler; with UF2=... and Node, also measures the emulated Pico.
bench: install
	$(BIN)/python -m tools.bench $(if $(UF2),--uf2 "$(UF2)")

lock: install
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --all-extras --no-annotate \
		--custom-compile-command "make lock" pyproject.toml -o requirements.lock
