"""scripts/setup.sh on a pretend machine, whose Python and package managers only keep a log."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).parents[2] / "scripts"
TOOLS = [
    "cat",
    "chmod",
    "cksum",
    "cp",
    "dirname",
    "env",
    "grep",
    "ln",
    "mkdir",
    "sed",
    "touch",
    "tr",
]

PYTHON = """
case "$*" in
*"-m venv"*) mkdir -p .venv/bin; cp "$0" .venv/bin/python ;;
*importlib.metadata*) exit 1 ;;
*load_font*) [ -e font ] ;;
*--index-url*) [ ! -e no-cpu-index ] ;;
*+cpu) [ -e local-wheel ] ;;
esac
"""
REDIS = 'echo "Redis server v={} sha=0"'
APT = 'case "$*" in *redis-server*) cp spare/redis-server bin ;; *fonts-*) touch font ;; esac'
CONDA = """
case "$*" in *redis-server)
    mkdir -p .venv/conda/redis-server/bin; cp spare/redis-server .venv/conda/redis-server/bin ;;
esac
"""


class Machine:
    def __init__(self, root):
        self.root = root
        for folder in ("bin", "spare"):
            (root / folder).mkdir()
        for tool in TOOLS:
            (root / "bin" / tool).symlink_to(shutil.which(tool))
        (root / "pyproject.toml").touch()
        (root / "constraints.txt").write_text("torch==2.13.0\n")
        for name, body in {"python3": PYTHON, "uname": "echo Linux", "id": "echo 0"}.items():
            self.add(name, body)
        self.add("redis-server", REDIS.format("7.0.15"), folder="spare")

    def add(self, name, body, folder="bin"):
        path = self.root / folder / name
        path.write_text(f'#!/bin/sh\necho "{name} $*" >>log\n{body}\n')
        path.chmod(0o755)

    def run(self, goal, typed=None, **settings):
        """`typed` is what the user answers on a terminal; without it there is none."""
        (self.root / "log").write_text("")
        keyboard, terminal = os.openpty()
        os.write(keyboard, (typed or "").encode())
        done = subprocess.run(
            ["/bin/sh", SCRIPTS / "setup.sh", goal],
            cwd=self.root,
            env={"PATH": str(self.root / "bin")} | settings,
            stdin=terminal if typed else subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        os.close(keyboard)
        os.close(terminal)
        self.said, self.log = done.stderr, (self.root / "log").read_text()
        return done.returncode


@pytest.fixture
def machine(tmp_path):
    root = tmp_path / "my 诗"
    root.mkdir()
    return Machine(root)


def test_a_bare_machine_is_set_up_once(machine):
    machine.add("apt-get", APT)
    assert machine.run("test") == 0
    for package in ("redis-server", "fonts-lxgw-wenkai", "chromium"):
        assert f"apt-get install -y --no-install-recommends {package}" in machine.log
    assert machine.log.index("torch==2.13.0+cpu") < machine.log.index("--editable .[dev]")
    assert machine.run("run") == 0
    assert "install" not in machine.log


def test_new_versions_or_a_moved_folder_are_installed_again(machine):
    machine.run("setup")
    (machine.root / "constraints.txt").write_text("torch==2.14.0\n")
    machine.run("setup")
    assert "torch==2.14.0+cpu" in machine.log
    assert "-m venv" not in machine.log
    (machine.root / ".venv/.home").write_text("/elsewhere\n")
    machine.run("setup")
    assert "-m venv --clear" in machine.log


def test_an_old_python_is_named(machine):
    machine.add("python3", "exit 1")
    assert machine.run("run") == 1
    assert "needs Python 3.11 or newer" in machine.said


def test_a_local_cpu_wheel_spares_the_index(machine):
    (machine.root / "local-wheel").touch()
    assert machine.run("setup") == 0
    assert "--index-url" not in machine.log


def test_without_a_cpu_build_the_cuda_one_is_taken_only_on_request(machine):
    (machine.root / "no-cpu-index").touch()
    assert machine.run("setup") == 1
    assert "TORCH_BUILD=pypi" in machine.said
    assert "--editable" not in machine.log
    assert machine.run("setup", TORCH_BUILD="pypi") == 0


def test_a_gpu_gets_the_usual_torch(machine):
    machine.add("nvidia-smi", "echo GPU 0: NVIDIA")
    assert machine.run("setup") == 0
    assert "+cpu" not in machine.log


def test_on_a_terminal_no_means_no_and_the_command_is_shown(machine):
    machine.add("apt-get", APT)
    assert machine.run("run", typed="n\n") == 1
    assert "apt-get" not in machine.log
    assert "Install it with one of:\n    apt-get install" in machine.said
    assert machine.run("run", typed="\nn\n") == 0


def test_conda_supplies_redis_when_the_systems_is_too_old(machine):
    machine.add("redis-server", REDIS.format("6.0.16"))
    machine.add("micromamba", CONDA)
    assert machine.run("run") == 0
    assert (machine.root / ".venv/bin/redis-server").exists()


@pytest.mark.parametrize(
    ("env_file", "status"),
    [
        ("REDIS_URL=redis://cache\n", 0),
        ('\ufeffexport redis_url = "unix:///r.sock"\r\n', 0),
        ("# REDIS_URL=redis://cache\nREDIS_URL=\n", 1),
    ],
)
def test_running_needs_no_font_and_no_local_redis_given_a_redis_url(machine, env_file, status):
    (machine.root / ".env").write_text(env_file, encoding="utf-8")
    assert machine.run("run") == status
