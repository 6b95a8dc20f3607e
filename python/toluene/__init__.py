"""A Hex engine and solver.

>>> import toluene
>>> game = toluene.Game(6)
>>> game.play("b1")
>>> toluene.solve(game).winner
'white'
"""

from ._native import VERSION as __version__
from ._native import Batches, Book, Game, Network, Shard, Stop, network_inputs, self_play
from .engine import Engine, explain, review, solve
from .matches import play_match
from .results import Analysis, Explanation, MoveMap, Review, ReviewedMove, Solution, WeighedMove

__all__ = [
    "Analysis",
    "Batches",
    "Book",
    "Engine",
    "Explanation",
    "Game",
    "MoveMap",
    "Network",
    "Review",
    "ReviewedMove",
    "Shard",
    "Solution",
    "Stop",
    "WeighedMove",
    "__version__",
    "explain",
    "network_inputs",
    "play_match",
    "review",
    "self_play",
    "solve",
]
