# Each target sets up what it needs, and is quick once that is done.

IN_VENV = PATH="$$PWD/.venv/bin:$$PATH"

.PHONY: help setup run test constraints

help:
	@echo "make run     start the bot; with no token, its playground"
	@echo "make test    run every check and test"
	@echo "make setup   only set up: .venv, Redis and a Chinese font"

setup:
	@sh scripts/setup.sh setup

run:
	@sh scripts/setup.sh run
	@exec env $(IN_VENV) .venv/bin/lingxi-bot

test:
	@sh scripts/setup.sh test
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	.venv/bin/mypy
	.venv/bin/lint-imports
	$(IN_VENV) .venv/bin/pytest

# Record the versions in .venv as the tested ones, leaving out what depends on the GPU.
constraints:
	echo '# The tested versions. `make constraints` writes this file.' > constraints.txt
	.venv/bin/python -m pip freeze --exclude-editable \
		| sed -E '/^(nvidia|cuda|triton)/d; s/\+.*//' >> constraints.txt
