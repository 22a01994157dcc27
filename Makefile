# Each target sets up what it needs, and is quick once that is done.

IN_VENV = PATH="$$PWD/.venv/bin:$$PATH"

# Many tests wait for a process or a timer, so there are more runners than a small machine has cores.
PYTEST = $(IN_VENV) OMP_NUM_THREADS=1 .venv/bin/pytest --dist loadfile --no-loadscope-reorder

.PHONY: help setup run test-setup check quick pytest test constraints

help:
	@echo "make run     start the bot; with no token, its playground"
	@echo "make test    run every check and test"
	@echo "make quick   run the checks and the quick tests"
	@echo "make setup   only set up: .venv, Redis and a Chinese font"

setup:
	@sh scripts/setup.sh setup

run:
	@sh scripts/setup.sh run
	@exec env $(IN_VENV) .venv/bin/lingxi-bot

test-setup:
	@sh scripts/setup.sh test

check: test-setup
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	.venv/bin/mypy
	.venv/bin/lint-imports

quick: check
	$(PYTEST) -n 2 -m "not slow"

pytest: test-setup
	$(PYTEST) -n 4

test: check pytest

# Record the versions in .venv as the tested ones, leaving out what depends on the GPU.
constraints:
	echo '# The tested versions. `make constraints` writes this file.' > constraints.txt
	.venv/bin/python -m pip freeze --exclude-editable \
		| sed -E '/^(nvidia|cuda|triton)/d; s/\+.*//' >> constraints.txt
