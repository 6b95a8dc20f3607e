"""Openings for matches, drawn afresh."""

import random

from ._native import Game, Network

# Each opening is the most even of about this many random ones.
OPENING_TRIES = 8


def even_openings(network: Network, size: int, wanted: int, seed: int) -> list[str]:
    """Openings of two stones that `network` finds even. A small board may have fewer."""
    rng, cells = random.Random(seed), Game(size).empty_cells()

    def imbalance(opening: str) -> float:
        game = Game(size)
        for move in opening.split():
            game.play(move)
        return abs(network.evaluate(game)[0] - 0.5)

    tries = dict.fromkeys(" ".join(rng.sample(cells, 2)) for _ in range(OPENING_TRIES * wanted))
    return sorted(tries, key=imbalance)[:wanted]
