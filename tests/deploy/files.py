"""Reads the commands and the environment out of the files in deploy/."""

import json
import re
import shlex

import yaml

from tests.services import ROOT

DEPLOY = ROOT / "deploy"


def _assignments(text):
    return dict(word.split("=", 1) for word in shlex.split(text))


def image(stage):
    """What a stage of the Dockerfile sets, with all that it inherits."""
    text = (DEPLOY / "Dockerfile").read_text()
    if not (found := re.search(rf"^FROM (\S+) AS {stage}\n(.*?)(?=^FROM|\Z)", text, re.M | re.S)):
        return {"ENV": {}}
    facts = image(re.escape(found[1]))
    for name, value in re.findall(r"^(ENV|USER|CMD|HEALTHCHECK) (.*)", found[2], re.M):
        if name == "ENV":
            facts[name] |= _assignments(value)
        else:
            facts[name] = value if name == "USER" else json.loads(value[value.index("[") :])
    return facts


def compose_services(**variables):
    def fill(found):
        return variables.get(found[1], found[2]) if found[1] else "$"

    text = re.sub(r"\$\$|\$\{(\w+):[-?]([^}]*)\}", fill, (DEPLOY / "compose.yaml").read_text())
    return yaml.safe_load(text)["services"]


def unit(name, instance=""):
    """A systemd unit's command and environment."""
    text = (DEPLOY / "systemd" / name).read_text().replace("%i", instance).replace("%H", "host")
    facts = dict(re.findall(r"^(\w+)=(.*)", text, re.M))
    return shlex.split(facts["ExecStart"]), _assignments(facts["Environment"])
