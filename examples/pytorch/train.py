#!/usr/bin/env python3
"""Train Chuhe's default architecture in PyTorch, on a GPU if there is one.

    chuhe export runs/xiangqi --format dataset --out dataset
    python train.py dataset net.safetensors --hidden 512 --epochs 2
    chuhe arena net.safetensors runs/xiangqi

It needs torch 2.4, safetensors 0.6.2, packaging and numpy, or later versions. Apple's GPU is used from torch 2.10.
"""

import argparse
import random
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import safetensors
import torch
from packaging.version import Version
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn import functional

VALUE_WEIGHT = 6.0
# A part holds whole games, so a batch is drawn from many parts at once.
PARTS_IN_MEMORY = 32
# Older ones cannot read U16 tensors, or lack the fused AdamW on a processor.
LEAST_TORCH, LEAST_SAFETENSORS = "2.4", "0.6.2"
# This is the first to have the gradient of embedding_bag on Apple's GPU.
LEAST_TORCH_FOR_MPS = "2.10"


@dataclass
class Ragged:
    """A list for each position: the lists end to end, and how long each is."""

    items: Tensor
    lengths: Tensor

    def starts(self) -> Tensor:
        return self.lengths.cumsum(0) - self.lengths

    def owners(self) -> Tensor:
        return torch.repeat_interleave(self.lengths)

    def take(self, positions: Tensor, starts: Tensor) -> "Ragged":
        picked = Ragged(self.items, self.lengths[positions])
        owners = picked.owners()
        places = torch.arange(len(owners), device=owners.device) + (starts[positions] - picked.starts())[owners]
        return Ragged(self.items[places], picked.lengths)


@dataclass
class Batch:
    features: Ragged
    moves: Ragged  # a row of features for each legal move
    policy: Ragged
    value: Tensor  # the chances to win, draw and lose


def load(parts: list[Path], device: torch.device) -> Batch:
    files = [load_file(part) for part in parts]

    def ragged(name: str, offsets: str, kind: torch.dtype) -> Ragged:
        items, lengths = torch.cat([f[name].to(kind) for f in files]), torch.cat([f[offsets].diff() for f in files])
        return Ragged(items.to(device), lengths.to(device))

    return Batch(
        ragged("features", "feature_offsets", torch.int32),
        ragged("move_features", "move_offsets", torch.int32),
        ragged("policy", "move_offsets", torch.float32),
        torch.cat([f["value"] for f in files]).to(device),
    )


def batches(parts: list[Path], size: int, device: torch.device) -> Iterator[Batch]:
    parts = random.sample(parts, len(parts))
    for first in range(0, len(parts), PARTS_IN_MEMORY):
        pool = load(parts[first : first + PARTS_IN_MEMORY], device)
        features, moves = pool.features.starts(), pool.moves.starts()
        for picks in torch.split(torch.randperm(len(pool.value), device=device), size):
            yield Batch(pool.features.take(picks, features), pool.moves.take(picks, moves), pool.policy.take(picks, moves), pool.value[picks])


class Network(nn.Module):
    """The tables are those of Chuhe's file. The last row of the first two is their bias."""

    def __init__(self, inputs: int, move_inputs: int, hidden: int, value: int, policy: int) -> None:
        super().__init__()
        self.input = nn.Parameter(0.03 * torch.randn(inputs + 1, hidden))
        self.hidden = nn.Parameter(torch.randn(hidden + 1, value + policy) / hidden**0.5)
        self.value = nn.Parameter(0.01 * torch.randn(3, value))
        self.policy = nn.Parameter(0.01 * torch.randn(move_inputs, policy))
        with torch.no_grad():
            self.input[:, :3] = self.input[-1] = self.hidden[-1] = 0

    def forward(self, features: Ragged, moves: Ragged) -> tuple[Tensor, Tensor]:
        """Return the logits of each position's outcomes, and that of each move."""
        sums = functional.embedding_bag(features.items, self.input, features.starts().int(), mode="sum") + self.input[-1]
        heads = (sums.relu() * (sums + 0.5)) @ self.hidden[:-1] + self.hidden[-1]
        # The last unit of each part is always 1.
        parts = torch.split(heads, [self.value.shape[1], self.policy.shape[1]], 1)
        value_part, policy_part = (functional.pad(part[:, :-1], (0, 1), value=1) for part in parts)
        move_rows = functional.embedding_bag(moves.items, self.policy, mode="sum")
        return value_part.relu() @ self.value.T + sums[:, :3], (move_rows * policy_part[moves.owners()]).sum(1)

    def losses(self, batch: Batch) -> tuple[Tensor, Tensor]:
        outcomes, logits = self(batch.features, batch.moves)
        owners, zeros = batch.moves.owners(), torch.zeros_like(outcomes[:, 0])
        logits = logits - zeros.scatter_reduce(0, owners, logits.detach(), "amax", include_self=False)[owners]
        log_shares = logits - zeros.index_add(0, owners, logits.exp()).log()[owners]
        return -(batch.value * outcomes.log_softmax(1)).sum() / len(zeros), -(batch.policy.items * log_shares).sum() / len(zeros)

    def save(self, path: Path, dataset: dict[str, str], positions: int) -> None:
        with torch.no_grad():
            # Chuhe plays with a first layer in steps of 1/1024.
            self.input.copy_((self.input * 1024).round().clamp(-32768, 32767) / 1024)
        metadata = {key: dataset[key] for key in ("architecture", "game", "encoding", "inputs", "move_inputs", "features_per_move", "symmetries")}
        sizes = {"hidden": self.input.shape[1], "value": self.value.shape[1], "policy": self.policy.shape[1], "positions": positions}
        metadata |= {"format": "chuhe-network", "format_version": "2", "generation": "0"} | {key: str(size) for key, size in sizes.items()}
        save_file({name: table.detach().cpu() for name, table in self.named_parameters()}, path, metadata)


def describe(parts: list[Path]) -> tuple[dict[str, str], int]:
    """Return a dataset's metadata, and its count of positions."""
    positions = 0
    for part in parts:
        with safe_open(part, "pt") as file:
            metadata: dict[str, str] = file.metadata()
            positions += file.get_slice("value").get_shape()[0]
    return metadata, positions


def may_replace(path: Path) -> bool:
    folder = path.resolve().parent
    in_run = ((folder.parent if folder.name == "nets" else folder) / "run.json").exists()
    with path.open("rb") as file:
        return not in_run and b'"chuhe-network"' in file.read(4096)


def is_at_least(version: str, least: str) -> bool:
    return bool(Version(version).release >= Version(least).release)


def choose_device() -> torch.device:
    if torch.cuda.is_available():
        return torch.device("cuda")
    return torch.device("mps" if torch.backends.mps.is_available() and is_at_least(torch.__version__, LEAST_TORCH_FOR_MPS) else "cpu")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("dataset", type=Path)
    parser.add_argument("out", type=Path)
    for name, default in {"hidden": 256, "value": 32, "policy": 32, "epochs": 2, "batch": 2048, "rate": 0.004}.items():
        parser.add_argument(f"--{name}", type=type(default), default=default, help=f"default: {default}")
    args = parser.parse_args()
    if any(width < 32 or width % 32 for width in (args.hidden, args.value, args.policy)):
        parser.error("each width must be a multiple of 32")
    for module, least in ((torch, LEAST_TORCH), (safetensors, LEAST_SAFETENSORS)):
        if not is_at_least(module.__version__, least):
            sys.exit(f"{module.__name__} is version {module.__version__}, and this needs {least} or later")
    if args.out.exists() and not may_replace(args.out):
        sys.exit(f"{args.out} exists, and is no network or is a run's own: choose another name")
    if not (parts := sorted(args.dataset.glob("part-*.safetensors"))):
        sys.exit(f"{args.dataset} has no parts: make them with chuhe export --format dataset")

    metadata, positions = describe(parts)
    device = choose_device()
    network = Network(int(metadata["inputs"]), int(metadata["move_inputs"]), args.hidden, args.value, args.policy).to(device)
    optimizer = torch.optim.AdamW(network.parameters(), args.rate, weight_decay=0.03, fused=True)
    samples, began = 0, time.monotonic()
    for epoch in range(1, args.epochs + 1):
        totals = torch.zeros(2, device=device)
        for batch in batches(parts, args.batch, device):
            # The rate rises for 30 steps, and then falls to zero.
            optimizer.param_groups[0]["lr"] = args.rate * min((samples / args.batch + 1) / 30, 1 - samples / (args.epochs * positions))
            value_loss, policy_loss = network.losses(batch)
            optimizer.zero_grad()
            torch.autograd.backward(VALUE_WEIGHT * value_loss + policy_loss)
            optimizer.step()
            samples += len(batch.value)
            totals += torch.stack([value_loss, policy_loss]).detach() * len(batch.value) / positions
        print(f"epoch {epoch}: value loss {totals[0]:.4f}, policy loss {totals[1]:.4f}, {samples / (time.monotonic() - began):.0f} samples/s on {device}", file=sys.stderr)
    network.save(args.out, metadata, positions)


if __name__ == "__main__":
    main()
