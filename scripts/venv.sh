# shellcheck shell=sh
# The virtual environment, with the tested versions of constraints.txt.

TORCH_CPU_INDEX=${TORCH_CPU_INDEX:-https://download.pytorch.org/whl/cpu}

pip_install() { .venv/bin/python -m pip install --disable-pip-version-check "$@"; }
new_enough() { "$1" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; }

find_python() {
    if [ -n "${PYTHON:-}" ]; then
        set -- "$PYTHON"
    else
        set -- python3 python3.13 python3.12 python3.11 python3.14 python
    fi
    for python; do new_enough "$python" && echo "$python" && return; done
    die "Lingxi needs Python 3.11 or newer, and found none (tried: $*).
Install one, then name it if need be: make run PYTHON=/path/to/python3.12"
}

# A .venv holds absolute paths, so it breaks when its folder moves or its Python goes.
venv_works() {
    new_enough .venv/bin/python &&
        [ "$(cat .venv/.home 2>/dev/null || pwd -P)" = "$(pwd -P)" ]
}

create_venv() {
    python=$(find_python) || exit 1
    # Debian and Ubuntu ship Python's venv module apart.
    if ! "$python" -c 'import ensurepip' 2>/dev/null; then
        package=$("$python" -c 'import sys; print("python3.%d-venv" % sys.version_info[1])')
        system_install "Python's venv module" "$package" ||
            die "Python's venv module is missing. Run: $(by_hand "$package")"
    fi
    say "Creating .venv..."
    "$python" -m venv --clear .venv
    pwd -P >.venv/.home
}

# On Linux, PyPI's torch brings gigabytes of CUDA libraries.
wants_cpu_torch() {
    [ "${TORCH_BUILD:-}" != pypi ] && [ "$(uname -s)" = Linux ] || return 1
    [ "${TORCH_BUILD:-}" = cpu ] || ! nvidia-smi -L 2>/dev/null | grep -q '^GPU'
}

install_cpu_torch() {
    version=$(sed -n 's/^torch==//p' constraints.txt | tr -d '\r')
    .venv/bin/python -c 'import importlib.metadata as m; print(m.version("torch"))' 2>/dev/null |
        grep -q "^$version" && return
    say "Installing the CPU build of PyTorch $version..."
    # Its dependencies come later, from the usual index, and a dead host must not hang us.
    set -- --no-deps --retries 1 --timeout 20 "torch==$version+cpu"
    # A mirror or a folder of wheels that pip already knows may have it.
    pip_install --quiet "$@" 2>/dev/null && return
    pip_install --index-url "$TORCH_CPU_INDEX" "$@" && return
    die "Could not get the CPU build of PyTorch. Either name a mirror of PyTorch's CPU index:
    make setup TORCH_CPU_INDEX=URL
or take PyPI's build, which is several gigabytes:
    make setup TORCH_BUILD=pypi"
}

# ensure_venv TARGET, which is . or .[dev]
ensure_venv() {
    venv_works || create_venv
    PATH="$PWD/.venv/bin:$PATH"
    recipe=$(cat pyproject.toml constraints.txt | cksum)
    case $(cat .venv/.installed 2>/dev/null) in "$recipe $1" | "$recipe .[dev]") return ;; esac
    .venv/bin/python -c 'import pip' 2>/dev/null || .venv/bin/python -m ensurepip >/dev/null
    if wants_cpu_torch; then install_cpu_torch; fi
    say "Installing Lingxi and its dependencies. The first time takes a few minutes..."
    on_terminal || export PIP_QUIET=1
    pip_install --constraint constraints.txt --editable "$1" ||
        die "The install failed: pip says why above. Running this again carries on from here."
    echo "$recipe $1" >.venv/.installed
}
