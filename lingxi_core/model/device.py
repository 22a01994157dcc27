"""Puts the weights on the device, in the precision and with the runner that suit it."""

import torch

from lingxi_core.errors import ModelError
from lingxi_core.model.folder import Folder
from lingxi_core.model.linear import int8_pays, int8_works
from lingxi_core.model.network import Network
from lingxi_core.model.runner import Runner
from lingxi_core.model.static import StaticRunner, cuda_graph
from lingxi_core.model.weights import Weights


def find_device(name: str) -> torch.device:
    kind, _, number = name.strip().lower().partition(":")
    gpus = torch.cuda.device_count() if torch.cuda.is_available() else 0
    if kind == "cpu" or (kind == "auto" and not gpus):
        return torch.device("cpu")
    if kind not in ("auto", "cuda", "gpu") or not (number or "0").isdecimal():
        raise ModelError(f"The device must be auto, cpu, cuda or cuda:N, not {name}.")
    if int(number or 0) >= gpus:
        raise ModelError(f"The device {name} was asked for, but torch sees {gpus} CUDA devices.")
    return torch.device("cuda", int(number or 0))


def find_precision(name: str, device: torch.device) -> str:
    """int8, bfloat16 or float32, for a setting of auto, int8 or float."""
    if name not in ("auto", "int8", "float"):
        raise ModelError(f"The precision must be auto, int8 or float, not {name}.")
    if name == "int8" and (device.type != "cpu" or not int8_works()):
        raise ModelError("int8 was asked for, but this device has no kernels for it.")
    if name != "auto":
        return "int8" if name == "int8" else "float32"
    if device.type == "cuda":
        return "bfloat16" if torch.cuda.get_device_capability(device)[0] >= 8 else "float32"
    return "int8" if int8_pays() else "float32"


def load_network(folder: Folder, device: torch.device, precision: str) -> Network:
    return Network(folder.config, Weights.read(folder), device, precision)


def make_runner(network: Network, slots: int) -> Runner:
    if network.device.type != "cuda":
        return Runner(network, slots)
    with torch.cuda.device(network.device):
        return StaticRunner(network, slots, cuda_graph)
