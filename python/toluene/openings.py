"""Prints even openings for matches, one a line."""

import argparse
import random
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from ._native import Game, Network
from ._runs import count, run_command
from .engine import Engine

# The network picks one opening in so many, and a search picks among those.
NETWORK_TRIES = 8
SEARCH_TRIES = 2


@cache
def all_openings(size: int) -> Sequence[tuple[str, ...]]:
    """A stone, White's mirror image of it, and any third stone, without their half turns.

    The first two cancel however strong they are, so only the third has to be judged rightly.
    """
    cells = Game(size).empty_cells()
    mirror = {cell: cells[index % size * size + index // size] for index, cell in enumerate(cells)}
    pairs = [(cell, mirror[cell]) for cell in cells[: len(cells) // 2] if cell != mirror[cell]]
    return [(*pair, third) for pair in pairs for third in cells if third not in pair]


def even_openings(
    network: Network, size: int, wanted: int, seed: int, simulations: int = 0
) -> list[str]:
    """Openings that `network` finds even, and so do searches of `simulations`, if there are any.

    A small board may have fewer.
    """
    openings, kept = all_openings(size), wanted * (SEARCH_TRIES if simulations else 1)
    games = []
    for moves in random.Random(seed).sample(openings, min(NETWORK_TRIES * kept, len(openings))):
        games.append(Game(size))
        for move in moves:
            games[-1].play(move)
    games = [game for game in games if game.winner is None]
    games = sorted(games, key=lambda it: abs(network.evaluate(it)[0] - 0.5))[:kept]
    if simulations:
        engine = Engine(network, seed=seed, solver_share=0)
        games.sort(key=lambda it: abs(engine.analyze(it, simulations=simulations).win_rate - 0.5))
    return [" ".join(game.moves) for game in games[:wanted]]


def print_openings() -> None:
    parser = argparse.ArgumentParser(
        "python -m toluene.openings",
        description=__doc__,
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    add = parser.add_argument
    add("size", type=count, help="the side of the board")
    add("--count", type=count, default=500, help="how many to print")
    add("--simulations", type=count, default=100, help="simulations to judge each opening")
    add("--net", type=Path, metavar="FILE", help="the judge; None is the built-in network")
    add("--seed", type=count, default=1, help="seeds the choice")
    options = parser.parse_args()
    network = Network(options.net)
    found = even_openings(network, options.size, options.count, options.seed, options.simulations)
    if len(found) < options.count:
        raise ValueError(f"this board has only {len(found)} such openings; lower --count")
    print(*found, sep="\n")


if __name__ == "__main__":
    run_command("toluene.openings", print_openings, resumes=False)
