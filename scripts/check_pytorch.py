#!/usr/bin/env python3
"""Check the PyTorch example against Chuhe: its file, its outputs and its gradients.

Usage: check_pytorch.py CHUHE
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from unittest.mock import patch

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file

from checking import brief_run, chuhe, evaluations, sample_fens

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "examples" / "pytorch"))
import train

TOLERANCE = 1e-3


def require(what: str, error: float) -> None:
    print(f"{what} differ by at most {error:.1e}")
    if not error <= TOLERANCE:
        sys.exit(f"That is above {TOLERANCE}.")


def load_network(path: Path) -> train.Network:
    tables = load_file(path)
    network = train.Network(len(tables["input"]) - 1, len(tables["policy"]), *(tables[name].shape[1] for name in ("input", "value", "policy")))
    network.load_state_dict(tables)
    return network


def check_outputs(binary: str, net: Path, fens: list[str]) -> None:
    network, error = load_network(net), 0.0
    for e in evaluations(binary, net, fens):
        features, moves = (torch.tensor(items, dtype=torch.int32) for items in (e["inputs"], [m["inputs"] for m in e["moves"]]))
        outcomes, logits = network(train.Ragged(features, torch.tensor([len(features)])), train.Ragged(moves, torch.tensor([len(moves)])))
        wanted = torch.tensor([e["win"], e["draw"], e["loss"], *(m["logit"] for m in e["moves"])])
        error = max(error, float((torch.cat([outcomes[0].softmax(0), logits]).detach() - wanted).abs().max()))
    require("Chances and logits", error)


def check_gradients(net: Path, dataset: Path) -> None:
    network, batch = load_network(net), next(train.batches(sorted(dataset.iterdir()), 64, torch.device("cpu")))
    value_loss, policy_loss = network.losses(batch)
    torch.autograd.backward(train.VALUE_WEIGHT * value_loss + policy_loss)
    lists = [[part.flatten().tolist() for part in torch.split(r.items, r.lengths.tolist())] for r in (batch.features, batch.moves, batch.policy)]
    positions = [dict(zip(("Features", "MoveFeatures", "Policy", "Value"), row, strict=True)) for row in zip(*lists, batch.value.tolist(), strict=True)]
    command = ["go", "run", "./internal/testing/gradient", str(net), str(train.VALUE_WEIGHT)]
    tenths = json.loads(subprocess.run(command, cwd=ROOT, input=json.dumps(positions), stdout=subprocess.PIPE, text=True, check=True).stdout)
    for name, table in network.named_parameters():
        assert table.grad is not None
        require(f"As a share of the largest, the gradients of {name}", float((10 * torch.tensor(tenths[name]) - table.grad.flatten()).abs().max() / table.grad.abs().max()))


def check_resaving(binary: str, champion: Path, copy: Path) -> None:
    with safe_open(champion, "pt") as file:
        save_file(load_file(champion), copy, file.metadata())
    if chuhe(binary, "eval", copy) != chuhe(binary, "eval", champion):
        sys.exit("A network that is saved again evaluates differently.")


def check_device() -> None:
    for version, wanted in {"2.4.0": "cpu", "2.9.1": "cpu", "2.10.0+cpu": "mps"}.items():
        with patch("torch.__version__", version), patch("torch.backends.mps.is_available", return_value=True), patch("torch.cuda.is_available", return_value=False):
            if train.choose_device().type != wanted:
                sys.exit(f"On a Mac, torch {version} should train on {wanted}.")


def main(binary: str) -> None:
    check_device()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        run, dataset, net = brief_run(binary, folder), folder / "dataset", folder / "net.safetensors"
        chuhe(binary, "export", run, "--format", "dataset", "--out", dataset)
        subprocess.run([sys.executable, train.__file__, dataset, net, "--hidden=64", "--batch=256", "--epochs=4"], check=True)
        check_outputs(binary, net, sample_fens(binary, run, folder, 200))
        check_gradients(net, dataset)
        check_resaving(binary, run / "champion.safetensors", folder / "copy.safetensors")
        limit = "nodes=32,search=mcts"
        match = json.loads(chuhe(binary, "arena", f"{net},{limit}", f"{run},gen=0,{limit}", "--games", "200", "--json"))
        print(f"It scores {match['score']:.0%} against random weights.")
        if match["score"] < 0.6:
            sys.exit("It has not learned.")
        chuhe(binary, "run", "--dir", folder / "next", "--init", net, "--positions", "1000", "--threads", "1")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
