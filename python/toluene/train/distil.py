"""Trains networks to give what a larger one gives, on the positions of some shards.

A large network learns more from the same games, but a small one searches more in the same time.
"""

import argparse
import itertools
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from time import monotonic

import torch
from torch import Tensor

from .. import Shard
from .._files import check_writable
from .._runs import RunError, count, run_command
from .batches import Batch, draw_batches
from .devices import choose_device, usable_cores
from .files import load_network
from .learner import BATCHES_PER_STEP, CALIBRATION_BATCHES, Learner, learner_for
from .losses import FROM_TEACHER
from .model import Network, Outputs

# A teacher knows the value of a move only if it is searched, or at least this likely.
LIKELY = 0.02
REPORTS = 10


def taught(batch: Batch, outputs: Outputs) -> Batch:
    """The batch with a teacher's outputs as its targets."""
    policy, optimistic_policy = (
        logits.masked_fill(~batch.empty_cells(), -1e4).softmax(1)
        for logits in (outputs.policy, outputs.optimistic_policy)
    )
    is_known = (batch.action_values >= 0) | (policy > LIKELY)
    return batch._replace(
        values=outputs.value.sigmoid(),
        policy=policy,
        action_values=outputs.action_values.sigmoid().where(is_known, -1),
        outlook=outputs.outlook.sigmoid(),
        optimistic_policy=optimistic_policy,
        errors=outputs.error.sigmoid(),
    )


def teaching(teacher: Network, device: torch.device) -> Callable[[Batch], Batch]:
    teacher.requires_grad_(False).to(device)
    forward: Callable[[Tensor, Tensor], Outputs] = teacher
    if device.type == "cuda":
        from .gpu.learner import graphed_forward

        forward = graphed_forward(teacher)

    def teach(batch: Batch) -> Batch:
        batch = batch.to(device)
        return taught(batch, forward(batch.planes, batch.groups))

    return teach


def distil(
    pupils: Sequence[Learner], stream: Iterator[Batch], seconds: float, factor: float
) -> None:
    """The rate falls evenly to nothing, and the sound pupils are then ready for export."""
    rates = [factor * pupil.usual_rate() for pupil in pupils]
    recent: deque[Batch] = deque(maxlen=CALIBRATION_BATCHES)
    started, progress, reports, losses = None, 0.0, 0, []
    while progress < 1:
        batches = list(itertools.islice(stream, BATCHES_PER_STEP))
        recent.extend(batches)
        steps = zip(pupils, rates, strict=True)
        losses.append(torch.stack([it.step(batches, rate * (1 - progress)) for it, rate in steps]))
        # The first step compiles the kernels.
        started = monotonic() if started is None else started
        progress = (monotonic() - started) / seconds
        if int(progress * REPORTS) > reports:
            means = torch.stack(losses).mean(0).tolist()
            figures = "; ".join(f"{it[0]:.3f} policy {it[1]:.4f} value" for it in means)
            print(f"step {pupils[0].steps}: losses {figures}", flush=True)
            reports, losses = int(progress * REPORTS), []
    for pupil in pupils:
        if not pupil.has_diverged():
            pupil.prepare_export(recent)


def minutes(text: str) -> float:
    if not 0 < float(text) < float("inf"):
        raise argparse.ArgumentTypeError(f"must be above 0, not {text}")
    return float(text)


def parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "toluene-distil",
        description=__doc__,
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    add = parser.add_argument
    add("teacher", type=Path, help="the network to learn from")
    add("shards", type=Path, nargs="+", help="the positions")
    add(
        "--pupil",
        type=Path,
        nargs=2,
        action="append",
        required=True,
        metavar=("START", "OUT"),
        help="a network to start from, and a new file for the result; may be repeated",
    )
    add("--minutes", type=minutes, default=10, help="how long to train")
    add("--rate-factor", type=float, default=1.0, help="multiplies the learning rate")
    add("--cores", type=count, default=usable_cores(), help="processor cores to use")
    add("--seed", type=count, default=1, help="seeds the batches")
    add("--device", choices=["cpu", "cuda"], help="where PyTorch runs; None takes a GPU if it can")
    return parser


def run(options: argparse.Namespace) -> None:
    starts, results = zip(*options.pupil, strict=True)
    if len({path.resolve() for path in results}) < len(results):
        raise RunError("two pupils have the same file for their result")
    for path in results:
        if path.exists():
            raise RunError(f"'{path}' exists; delete it, or choose another name")
        check_writable(path)
    device = choose_device(options.device)
    has_gpu = device.type == "cuda"
    torch.set_num_threads(1 if has_gpu else options.cores)
    torch.manual_seed(options.seed)
    teach = teaching(load_network(options.teacher)[0], device)
    pupils = [learner_for(*load_network(path), device) for path in starts]
    for pupil in pupils:
        pupil.objective = FROM_TEACHER
    shards, threads = [*map(Shard.load, options.shards)], options.cores if has_gpu else 1
    stream = draw_batches(shards, options.seed, device, pupils[0].batch_size, threads)
    distil(pupils, map(teach, stream), 60 * options.minutes, options.rate_factor)
    for pupil, path in zip(pupils, results, strict=True):
        if not pupil.has_diverged():
            pupil.export(path)
    if missing := [str(path) for path in results if not path.exists()]:
        raise RunError(f"training diverged for {', '.join(missing)}; lower --rate-factor")


def main() -> None:
    run_command("toluene-distil", lambda: run(parser().parse_args()), resumes=False)
