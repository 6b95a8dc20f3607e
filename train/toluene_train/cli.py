"""Plays, trains, exports and rates, round after round. Run it again to resume."""

import argparse
import math
import os
import shutil
import signal
import sys
from pathlib import Path

import torch

from .engine import Engine, TrainingError
from .files import load_network
from .learner import Learner
from .loop import Loop, Recipe
from .model import GROUP_CHANNELS, Network
from .outputs import sole_writer
from .ownership import check_outputs
from .run import Run

SIZES = (
    "7:6,8:12,9:14,10:8,11:26,12:6,13:14,14:2,19:0.4,"
    "5:0.5,6:1,6x7:0.5,7x8:0.5,7x9:0.3,9x10:0.5,10x11:0.5,9x12:0.3,12x13:0.3,16:0.3"
)
NEW_SHAPE = (32, 4)


def count(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number above 0")
    return int(text)


def usable_cores() -> int:
    """Under `taskset` or Slurm, that is fewer than the machine has."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "toluene-train", description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    add = parser.add_argument
    add("folder", type=Path, help="where the run is kept")
    add("--start", type=Path, metavar="FILE", help="start a new run from this network")
    add("--hours", type=float, default=math.inf, help="stop when the whole run has lasted this")
    add("--rounds", type=count, help="stop when the whole run has this many rounds")
    add("--channels", type=count, help="a multiple of 16; more than the network has widens it")
    add("--blocks", type=count, help="more than the network has deepens it")
    add("--sizes", default=SIZES, help="board sizes and their shares, as for toluene selfplay")
    add("--games", type=count, default=500, help="games in a round")
    add("--simulations", type=count, default=48, help="simulations for a move")
    add("--proofs", type=int, default=0, help="solver positions a game, to learn cheap proofs")
    add("--borrow", type=Path, nargs="+", default=[], metavar="SHARD", help="train on these too")
    add("--reuse", type=float, nargs=2, default=(2, 8), help="least and most samples a position")
    add("--rate-factor", type=float, default=1.0, help="multiplies the learning rate")
    add("--play-first", type=count, default=1, help="rounds of games before training starts")
    add("--rating-every", type=count, default=10, help="rounds from one rating match to the next")
    add("--rating-size", type=count, default=11, help="the board of those matches")
    add("--rating-pairs", type=count, default=61, help="their pairs of games")
    add("--cores", type=count, default=usable_cores(), help="processor cores to use")
    add("--seed", type=count, default=1, help="seeds games, batches and new weights")
    add("--engine", default="toluene", help="the toluene program")
    return parser


def open_run(options: argparse.Namespace, device: torch.device) -> Run:
    saved = Run.load(options.folder, device)
    # Until a round is finished, a mistyped command can be put right in place.
    if saved is not None and saved.rounds:
        run = saved
        if options.start:
            print(f"Resuming at round {len(run.rounds)}, so --start is not read", file=sys.stderr)
    else:
        shape = options.channels or NEW_SHAPE[0], options.blocks or NEW_SHAPE[1]
        network, samples = load_network(options.start) if options.start else (Network(*shape), 0)
        run = Run(options.folder, Learner(network, samples, device))
    check_outputs(run, saved, filter(None, [options.start, *options.borrow]))
    network = run.learner.average
    channels, blocks = options.channels or network.shape[0], options.blocks or network.shape[1]
    if channels % GROUP_CHANNELS != 0:
        raise TrainingError(f"--channels must be a multiple of {GROUP_CHANNELS}, not {channels}")
    if channels < network.shape[0] or blocks < network.shape[1]:
        raise TrainingError(
            "a network of {} channels and {} blocks cannot shrink".format(*network.shape)
        )
    if (channels, blocks) != network.shape:
        run.learner = Learner(network.grown(channels, blocks), run.learner.samples, device)
    return run


def train(options: argparse.Namespace) -> None:
    program = shutil.which(options.engine)
    if program is None:
        raise TrainingError(f"cannot find the program '{options.engine}'; name it with --engine")
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    training_cores = 1 if device.type == "cuda" else max(options.cores // 2, 1)
    torch.set_num_threads(training_cores)
    torch.manual_seed(options.seed)
    engine = Engine(program, threads=max(options.cores - training_cores, 1))
    recipe = Recipe(**{name: vars(options)[name] for name in Recipe.__match_args__})
    with sole_writer(options.folder):
        run = open_run(options, device)
        if options.borrow:
            # Otherwise a bad shard would show only after the first rounds of games.
            list(engine.batches(options.borrow, 1, options.seed, device))
        if not run.rounds:
            # The checkpoint comes first, because it marks the other files as the run's own.
            run.save()
        loop = Loop(run, engine, recipe)
        loop.export()
        while len(run.rounds) < (options.rounds or math.inf):
            if sum(done.seconds for done in run.rounds) >= options.hours * 3600:
                break
            print(loop.play_round(), flush=True)
    print(f"The network is {run.latest}")


def end_on_signals_as_on_ctrl_c() -> None:
    for number in signal.Signals:
        # A signal that is ignored, as SIGHUP is under `nohup`, stays ignored.
        if number.name in ("SIGTERM", "SIGHUP") and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)


def main() -> None:
    end_on_signals_as_on_ctrl_c()
    try:
        train(parser().parse_args())
    except (OSError, TrainingError) as error:
        sys.exit(f"toluene-train: {error}")
    except KeyboardInterrupt:
        sys.exit("toluene-train: interrupted; the same command resumes")
