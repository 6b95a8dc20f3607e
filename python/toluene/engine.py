"""Playing, analysing, solving and reviewing.

Each of these calls lets other threads run meanwhile, and Ctrl-C ends it with `KeyboardInterrupt`.
"""

from collections.abc import Callable, Iterable
from os import PathLike
from typing import Any

from . import _native
from ._native import Game, Network, Stop
from .results import Analysis, Explanation, MoveMap, Review, ReviewedMove, Solution, WeighedMove

Setting = bool | int | float | str


def _analysis(fields: dict[str, Any]) -> Analysis:
    fields["moves"] = [WeighedMove(**one) for one in fields["moves"]]
    return Analysis(**fields)


class Engine:
    """A player and its solver. They keep their tree and their proofs from one call to the next.

    `settings` are those of the GTP commands `param_*`, by their keys, such as `level=5` or
    `allow_swap=True`. `threads` is for the search and the solver both.
    """

    def __init__(
        self,
        network: Network | str | PathLike[str] | None = None,
        *,
        seed: int = 1,
        threads: int = 1,
        **settings: Setting,
    ) -> None:
        self._engine = _native.Engine(
            network if isinstance(network, Network) else Network(network), seed
        )
        self.set(**{"threads": threads, "num_threads": threads, **settings})

    def set(self, **settings: Setting) -> None:
        """Changes settings for the calls to come."""
        for key, value in settings.items():
            self._engine.set(key, str(int(value) if isinstance(value, bool) else value))

    def get(self, key: str) -> str:
        """A setting as GTP lists it."""
        return self._engine.get(key)

    def choose_move(
        self,
        game: Game,
        *,
        time: float | None = None,
        simulations: int | None = None,
        stop: Stop | None = None,
    ) -> str:
        """The move for the player to move, which is not played. It is "resign" in a finished game.

        With neither limit, the settings `max_time` and `max_games` apply.
        """
        return self._engine.choose_move(game, time, simulations, stop)

    def analyze(
        self,
        game: Game,
        *,
        time: float | None = None,
        simulations: int | None = None,
        moves: Iterable[str] | None = None,
        on_progress: Callable[[Analysis], object] | None = None,
        stop: Stop | None = None,
    ) -> Analysis:
        """Weighs all moves, or only `moves`, until a limit is met or the result is proved.

        `on_progress` is called about four times a second, on another thread.
        """
        observer = None if on_progress is None else lambda fields: on_progress(_analysis(fields))
        only = None if moves is None else list(moves)
        return _analysis(self._engine.analyze(game, time, simulations, only, observer, stop))

    def solve(
        self,
        game: Game,
        *,
        time: float | None = None,
        nodes: int | None = None,
        stop: Stop | None = None,
    ) -> Solution:
        """Proves who wins, without the swap rule. By default there is no limit."""
        return Solution(**self._engine.solve(game, time, nodes, stop))

    def winning_moves(
        self,
        game: Game,
        *,
        time: float | None = None,
        nodes: int | None = None,
        stop: Stop | None = None,
    ) -> MoveMap:
        """Proves of each move whether it wins."""
        return MoveMap(**self._engine.winning_moves(game, time, nodes, stop))

    def review(
        self, game: Game, *, time: float = 30, threshold: float = 0.1, swap_rule: bool = False
    ) -> Review:
        """Finds the moves that lose at least `threshold` of win rate, in `time` for the game."""
        fields = self._engine.review(game, time, threshold, swap_rule)
        fields["moves"] = [ReviewedMove(**one) for one in fields["moves"]]
        return Review(**fields)

    def explain(self, game: Game, *, time: float = 30) -> Explanation:
        """Shows why the position is won. It is a `ValueError` if that is not proved in `time`."""
        return Explanation(**self._engine.explain(game, time))


def solve(
    game: Game, *, time: float | None = None, nodes: int | None = None, threads: int = 1
) -> Solution:
    """`Engine.solve` with a new engine."""
    return Engine(threads=threads).solve(game, time=time, nodes=nodes)


def review(
    game: Game,
    *,
    time: float = 30,
    threshold: float = 0.1,
    swap_rule: bool = False,
    threads: int = 1,
) -> Review:
    """`Engine.review` with a new engine."""
    return Engine(threads=threads).review(game, time=time, threshold=threshold, swap_rule=swap_rule)


def explain(game: Game, *, time: float = 30, threads: int = 1) -> Explanation:
    """`Engine.explain` with a new engine."""
    return Engine(threads=threads).explain(game, time=time)
