"""Plays, trains, exports and rates, round after round. Run it again to resume."""

import argparse
import math
import os
import shutil
import sys
from pathlib import Path

import torch

from .. import Game, Shard, self_play
from .._commands import PROGRAM
from .._files import sole_writer
from .._runs import RunError, count, run_command
from .files import load_network
from .games import Games
from .learner import Learner
from .loop import Loop, Recipe
from .model import GROUP_CHANNELS, Network
from .ownership import check_outputs
from .rating import Rating
from .run import Run

SIZES = (
    "7:6,8:12,9:14,10:8,11:26,12:6,13:14,14:2,19:0.4,"
    "5:0.5,6:1,6x7:0.5,7x8:0.5,7x9:0.3,9x10:0.5,10x11:0.5,9x12:0.3,12x13:0.3,16:0.3"
)
NEW_SHAPE = (32, 4)
# The games in a round, and those that advance together, by what evaluates them.
KERNEL_GAMES, GPU_GAMES = (500, 1), (16_384, 4096)


def sides(text: str) -> list[int]:
    found = list(dict.fromkeys(count(word.strip()) for word in text.split(",")))
    try:
        if min(Game(side).size for side in found) < (2, 2):
            raise ValueError("a match needs a board of at least 2x2")
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    return found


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
    add("--games", type=count, help="games in a round; None is 500, or 16384 on a GPU")
    add("--games-at-once", type=count, help="games that advance together; None is 4096 on a GPU")
    add("--simulations", type=count, default=48, help="simulations for a full search")
    add("--proofs", type=int, default=0, help="solver positions a game, to learn cheap proofs")
    add("--borrow", type=Path, nargs="+", default=[], metavar="SHARD", help="train on these too")
    add("--reuse", type=float, nargs=2, default=(1, 4), help="least and most samples a position")
    add("--rate-factor", type=float, default=1.0, help="multiplies the learning rate")
    add("--play-first", type=count, help="rounds before training; None is as many as --start needs")
    add("--rating-every", type=count, default=10, help="rounds from one rating match to the next")
    add("--rating-size", type=sides, default="11,13,17", help="the boards of those matches")
    add("--rating-pairs", type=count, default=61, help="their pairs of games, over all boards")
    add("--cores", type=count, default=usable_cores(), help="processor cores to use")
    add("--seed", type=count, default=1, help="seeds games, batches and new weights")
    add("--device", choices=["cpu", "cuda"], help="where PyTorch runs; None takes a GPU if it can")
    add("--torch-games", action="store_true", help="let PyTorch evaluate games on a CPU too")
    add("--engine", help="the toluene program for rating matches; None is the package's own")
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
        raise RunError(f"--channels must be a multiple of {GROUP_CHANNELS}, not {channels}")
    if channels < network.shape[0] or blocks < network.shape[1]:
        raise RunError(
            "a network of {} channels and {} blocks cannot shrink".format(*network.shape)
        )
    if (channels, blocks) != network.shape:
        run.learner = Learner(network.grown(channels, blocks), run.learner.samples, device)
    return run


def recipe_of(options: argparse.Namespace, device: torch.device) -> Recipe:
    program = PROGRAM
    if options.engine is not None:
        if (found := shutil.which(options.engine)) is None:
            raise RunError(f"cannot find the program '{options.engine}'; name it with --engine")
        program = [found]
    # With no game to play, this only checks the flags.
    self_play(options.sizes, 0, simulations=options.simulations, threads=options.cores)
    has_gpu = device.type == "cuda"
    usual_games, usual_at_once = GPU_GAMES if has_gpu else KERNEL_GAMES
    games = Games(
        sizes=options.sizes,
        games=options.games or usual_games,
        simulations=options.simulations,
        proofs=max(options.proofs, 0),
        games_at_once=options.games_at_once or usual_at_once,
        device=device if has_gpu or options.torch_games else None,
    )
    return Recipe(
        games=games,
        rating=Rating(program, options.rating_size, options.rating_pairs),
        borrowed=[Shard.load(path) for path in options.borrow],
        reuse=options.reuse,
        rate_factor=options.rate_factor,
        play_first=options.play_first,
        cores=options.cores,
        playing_cores=playing_cores(options.cores, device),
        rating_every=options.rating_every,
        seed=options.seed,
    )


def training_cores(cores: int, device: torch.device) -> int:
    return 1 if device.type == "cuda" else max(cores // 4, 1)


def playing_cores(cores: int, device: torch.device) -> int:
    """With few cores, training takes turns with the games, since it needs less than a whole one."""
    return cores if cores < 4 else cores - training_cores(cores, device)


def train(options: argparse.Namespace) -> None:
    if options.device == "cuda" and not torch.cuda.is_available():
        raise RunError("--device is cuda, but PyTorch finds no GPU")
    device = torch.device(options.device or ("cuda" if torch.cuda.is_available() else "cpu"))
    torch.set_num_threads(training_cores(options.cores, device))
    torch.manual_seed(options.seed)
    recipe = recipe_of(options, device)
    with sole_writer(options.folder / "train.lock", "trainer"):
        run = open_run(options, device)
        if not run.rounds:
            # The checkpoint comes first, because it marks the other files as the run's own.
            run.save()
        loop = Loop(run, recipe)
        loop.export()
        while (rounds_left := (options.rounds or math.inf) - len(run.rounds)) > 0:
            seconds_left = options.hours * 3600 - sum(done.seconds for done in run.rounds)
            if seconds_left <= 0:
                break
            is_last = rounds_left == 1 or any(it.seconds >= seconds_left for it in run.rounds[-1:])
            print(loop.play_round(is_last), flush=True)
    print(f"The network is {run.best if run.best.exists() else run.latest}")


def main() -> None:
    run_command("toluene-train", lambda: train(parser().parse_args()))
