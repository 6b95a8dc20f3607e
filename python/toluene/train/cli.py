"""Plays, trains, exports and rates, round after round. Run it again to resume."""

import argparse
import math
import shutil
import sys
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

import torch

from .. import Game, Shard, self_play
from .._commands import PROGRAM
from .._files import sole_writer
from .._runs import RunError, count, run_command
from .devices import Habits, choose_device, usable_cores
from .files import load_network
from .games import CpuEvaluator, Evaluator, Games
from .learner import Learner, learner_for
from .loop import Loop, Recipe
from .losses import FROM_PROOFS
from .model import GROUP_CHANNELS, Network
from .ownership import check_outputs
from .rating import Rating
from .run import Run
from .stream import Stream

NEW_SHAPE = (32, 4)


def sides(text: str) -> list[int]:
    found = list(dict.fromkeys(count(word.strip()) for word in text.split(",")))
    try:
        if min(Game(side).size for side in found) < (2, 2):
            raise ValueError("a match needs a board of at least 2x2")
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    return found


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
    add("--sizes", help="as for toluene selfplay; None moves from small boards to large ones")
    add("--games", type=count, help="games in a round; None is 500, or 4096 on a GPU")
    add(
        "--games-at-once",
        type=count,
        help="games that advance together; None is 96 a thread on a GPU",
    )
    add("--simulations", type=count, default=48, help="simulations for a full search")
    add("--proofs", type=int, default=0, help="solver positions a game, to learn cheap proofs")
    add("--borrow", type=Path, nargs="+", default=[], metavar="SHARD", help="train on these too")
    add("--reuse", type=float, nargs=2, default=(1, 4), help="least and most samples a position")
    add("--window", type=count, help="most rounds to train on; None is 30, or 12 on a GPU")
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
        run = Run(options.folder, learner_for(network, samples, device))
        # With --proofs the start is to learn another task, so there is nothing in it to keep.
        if options.proofs <= 0:
            run.learner.continue_average()
    check_outputs(run, saved, filter(None, [options.start, *options.borrow]))
    network = run.learner.exported
    channels, blocks = options.channels or network.shape[0], options.blocks or network.shape[1]
    if channels % GROUP_CHANNELS != 0:
        raise RunError(f"--channels must be a multiple of {GROUP_CHANNELS}, not {channels}")
    if channels < network.shape[0] or blocks < network.shape[1]:
        raise RunError(
            "a network of {} channels and {} blocks cannot shrink".format(*network.shape)
        )
    if (channels, blocks) != network.shape:
        run.learner = learner_for(network.grown(channels, blocks), run.learner.samples, device)
    if options.proofs > 0:
        run.learner.objective = FROM_PROOFS
    return run


def evaluator_of(
    options: argparse.Namespace, learner: Learner, threads: int, games_at_once: int
) -> Evaluator | None:
    if learner.device.type == "cpu":
        return CpuEvaluator() if options.torch_games else None
    from .gpu.evaluator import GpuEvaluator

    return GpuEvaluator(learner.network.shape, threads, math.ceil(games_at_once / threads))


def games_of(options: argparse.Namespace, habits: Habits) -> Games:
    """They have no evaluator yet."""
    games = Games(
        sizes=options.sizes,
        games=options.games or habits.games,
        simulations=options.simulations,
        proofs=max(options.proofs, 0),
        games_at_once=options.games_at_once or habits.games_at_once,
        evaluator=None,
    )
    # With no game to play, this only checks the flags.
    self_play(
        games.sizes_after(0),
        0,
        simulations=games.simulations,
        threads=options.cores,
        games_at_once=games.games_at_once,
    )
    return games


def recipe_of(options: argparse.Namespace, habits: Habits, games: Games) -> Recipe:
    program = PROGRAM
    if options.engine is not None:
        if (found := shutil.which(options.engine)) is None:
            raise RunError(f"cannot find the program '{options.engine}'; name it with --engine")
        program = [found]
    return Recipe(
        games=games,
        rating=Rating(program, options.rating_size, options.rating_pairs),
        borrowed=[Shard.load(path) for path in options.borrow],
        reuse=options.reuse,
        rate_factor=options.rate_factor,
        play_first=options.play_first,
        window_rounds=options.window or habits.window_rounds,
        playing_threads=habits.playing_threads,
        drawing_threads=habits.drawing_threads,
        rating_every=options.rating_every,
        seed=options.seed,
    )


def play_rounds(loop: Loop, options: argparse.Namespace) -> None:
    rounds = loop.run.rounds
    loop.export()
    while (rounds_left := (options.rounds or math.inf) - len(rounds)) > 0:
        seconds_left = options.hours * 3600 - sum(done.seconds for done in rounds)
        # A round can outlast the guess, and what it learned must still get its match.
        if seconds_left <= 0 and (not rounds or rounds[-1].elo is not None):
            break
        is_last = rounds_left == 1 or any(it.seconds >= seconds_left for it in rounds[-1:])
        print(loop.play_round(is_last), flush=True)


def train(options: argparse.Namespace) -> None:
    device = choose_device(options.device)
    habits = Habits.of(device, options.cores)
    torch.set_num_threads(habits.training_threads)
    torch.manual_seed(options.seed)
    games = games_of(options, habits)
    recipe = recipe_of(options, habits, games)
    with sole_writer(options.folder / "train.lock", "trainer"), ExitStack() as cleanup:
        run = open_run(options, device)
        if not run.rounds:
            # The checkpoint comes first, because it marks the other files as the run's own.
            run.save()
        threads = habits.playing_threads[0]
        if evaluator := evaluator_of(options, run.learner, threads, games.games_at_once):
            games = replace(games, evaluator=evaluator)
            recipe = replace(recipe, games=games)
            # The solver would keep the network that a stream began with.
            if not games.proofs:
                stream = cleanup.enter_context(closing(Stream(games, evaluator)))
                recipe = replace(recipe, games=stream)
        play_rounds(Loop(run, recipe), options)
    print(f"The network is {run.best if run.best.exists() else run.latest}")


def main() -> None:
    run_command("toluene-train", lambda: train(parser().parse_args()))
