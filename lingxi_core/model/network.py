"""The forward pass of a Llama-shaped model, over a tree of prefixes."""

import math
from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from lingxi_core.model.folder import Config
from lingxi_core.model.linear import Linear, float_linear, int8_linear, row_by_row
from lingxi_core.model.weights import EMBEDDING, HEAD, Matrix, Weights

Norm = Callable[[Tensor], Tensor]


class Batch(NamedTuple):
    """New nodes, a row each. The rows fall into equal groups, each with its own list of keys."""

    tokens: Tensor  # (rows,)
    positions: Tensor  # (rows,)
    slots: Tensor  # (rows,): where each node is stored
    keys: Tensor  # (groups, width): the slots that a group looks at
    visible: Tensor  # (groups, rows a group, width): those that are a row's ancestors or itself


class Store(NamedTuple):
    """What is kept of each node, by slot. Slot 0 is scratch, for padding."""

    kv: list[Tensor]  # for each layer, (slots, key and value)
    # The last layer's output, so that asking about a node again costs no forward pass.
    outputs: Tensor  # (slots, hidden size)


class _Layer(NamedTuple):
    attention_norm: Norm
    qkv: Linear
    out: Linear
    mlp_norm: Norm
    gate_up: Linear
    down: Linear


class Network:
    def __init__(
        self, config: Config, weights: Weights, device: torch.device, precision: str
    ) -> None:
        self.config, self.device, self.precision = config, device, precision
        self.dtype = torch.bfloat16 if precision == "bfloat16" else torch.float32
        table = weights.matrix(EMBEDDING)
        self._table = Matrix(table.values.to(device, copy=True), table.scales.to(device, copy=True))
        self._head = self._linear(table if config.tie_word_embeddings else weights.matrix(HEAD))
        self._norm = self._rms_norm(weights.tensors["model.norm.weight"])
        self._layers = [self._layer(weights, i) for i in range(config.num_hidden_layers)]
        self._turns = _turns(config).to(device)

    def _linear(self, matrix: Matrix) -> Linear:
        if self.precision == "int8":
            return int8_linear(matrix)
        return float_linear(matrix, self.device, self.dtype)

    def _rms_norm(self, gain: Tensor) -> Norm:
        gain, eps = gain.to(self.device, self.dtype, copy=True), self.config.rms_norm_eps
        if self.device.type == "cuda":
            return lambda x: torch.rms_norm(x, gain.shape, gain, eps)
        # The same in four small operations: on a CPU, torch's own takes four times as long.
        root = math.sqrt(len(gain))
        gain, floor = gain * root, gain.new_tensor(math.sqrt(eps) * root)
        return lambda x: x.div(torch.linalg.vector_norm(x, 2, 1, True).hypot_(floor)).mul_(gain)

    def _layer(self, weights: Weights, index: int) -> _Layer:
        prefix = f"model.layers.{index}"
        q, k, v, o = (weights.matrix(f"{prefix}.self_attn.{n}_proj.weight") for n in "qkvo")
        gate, up, down = (
            weights.matrix(f"{prefix}.mlp.{name}_proj.weight") for name in ("gate", "up", "down")
        )
        size = self.config.head_dim
        return _Layer(
            self._rms_norm(weights.tensors[f"{prefix}.input_layernorm.weight"]),
            self._linear(Matrix.stacked(_paired(q, size), _paired(k, size), v)),
            self._linear(o),
            self._rms_norm(weights.tensors[f"{prefix}.post_attention_layernorm.weight"]),
            self._linear(Matrix.stacked(gate, up)),
            # Its input is the one that no norm has evened out: a first token's is enormous.
            row_by_row(int8_linear(down)) if self.precision == "int8" else self._linear(down),
        )

    def new_store(self, slots: int) -> Store:
        """Left unwritten, so that on a CPU only the slots in use take memory."""

        def table(width: int) -> Tensor:
            rows = torch.empty(slots, width, device=self.device, dtype=self.dtype)
            rows[0] = 0
            return rows

        kv_width = 2 * self.config.num_key_value_heads * self.config.head_dim
        return Store([table(kv_width) for _ in self._layers], table(self.config.hidden_size))

    def extend(self, batch: Batch, store: Store) -> None:
        """Compute the batch's nodes, and store them."""
        x = self._table.rows(batch.tokens).floats().to(self.dtype)
        attention = _Attention(self.config, batch, self._turns, self.dtype)
        for layer, kv in zip(self._layers, store.kv, strict=True):
            x += layer.out(attention(layer.qkv(layer.attention_norm(x)), kv))
            gate, up = layer.gate_up(layer.mlp_norm(x)).chunk(2, -1)
            x += layer.down(functional.silu(gate).mul_(up))
        store.outputs.index_copy_(0, batch.slots, self._norm(x))

    def logits(self, slots: Tensor, store: Store) -> Tensor:
        """(rows, vocabulary): what follows the nodes in these slots."""
        return self._head(store.outputs.index_select(0, slots)).float()


class _Attention:
    """One batch's attention, with all that its layers share worked out once."""

    def __init__(self, config: Config, batch: Batch, turns: Tensor, dtype: torch.dtype) -> None:
        self._heads, self._size = config.num_key_value_heads, config.head_dim
        self._sharing = config.num_attention_heads // self._heads
        self._groups, self._rows, self._width = batch.visible.shape
        self._slots, self._keys = batch.slots, batch.keys.flatten()
        self._turns = turns[batch.positions]
        # The query heads that share a key head go through as further rows.
        visible = batch.visible.repeat_interleave(self._sharing, 1)[:, None]
        self._bias = torch.where(visible, 0.0, -torch.inf).to(dtype)

    def __call__(self, qkv: Tensor, kv: Tensor) -> Tensor:
        groups, rows, heads, size = self._groups, self._rows, self._heads, self._size
        qkv = qkv.float().view(torch.complex64).mul_(self._turns).view(torch.float32).to(kv.dtype)
        q, new = qkv.tensor_split([-kv.shape[1]], 1)
        kv.index_copy_(0, self._slots, new)
        seen = kv.index_select(0, self._keys).view(groups, self._width, 2, heads, size)
        k, v = seen.permute(2, 0, 3, 1, 4)  # (groups, heads, width, size)
        q = q.view(groups, rows, heads, -1).transpose(1, 2).reshape(groups, heads, -1, size)
        out = functional.scaled_dot_product_attention(q, k, v, self._bias)
        return out.reshape(groups, heads, rows, -1).transpose(1, 2).reshape(groups * rows, -1)


def _paired(matrix: Matrix, head_size: int) -> Matrix:
    """Rows reordered so that the two halves that rotate together lie side by side."""
    order = torch.arange(len(matrix.values)).view(-1, 2, head_size // 2).transpose(1, 2)
    return matrix.rows(order.flatten())


def _turns(config: Config) -> Tensor:
    """For each position, the complex factors that rotate queries and keys and leave values."""
    half = config.head_dim // 2
    speeds = config.rope_parameters.rope_theta ** -(torch.arange(half) / half)
    angles = torch.arange(config.max_position_embeddings)[:, None] * speeds
    turns = torch.polar(torch.ones_like(angles), angles)
    rotated = turns.repeat(1, config.num_attention_heads + config.num_key_value_heads)
    return torch.cat([rotated, torch.ones_like(turns).repeat(1, config.num_key_value_heads)], 1)
