"""Toluene as a bot for OpenSpiel's game `hex`. It needs the extra `openspiel`."""

import pyspiel

from . import Engine, Game


class Bot(pyspiel.Bot):  # type: ignore[misc]
    """Plays either side of `game`, within the limits of `Engine.choose_move`."""

    def __init__(
        self,
        game: pyspiel.Game,
        engine: Engine | None = None,
        *,
        time: float | None = None,
        simulations: int | None = None,
    ) -> None:
        pyspiel.Bot.__init__(self)
        if game.get_type().short_name != "hex":
            raise ValueError(f"the bot plays hex, not {game.get_type().short_name}")
        rules = game.get_parameters()
        self._size = rules["num_cols"], rules["num_rows"]
        if rules.get("swap") and rules["num_cols"] != rules["num_rows"]:
            raise ValueError("OpenSpiel's swap on a rectangle is another rule than Toluene's")
        # OpenSpiel numbers the cells row by row, and the swap after them.
        self._moves = [*Game(self._size).empty_cells(), "swap-pieces"]
        self._engine, self._time, self._simulations = engine or Engine(), time, simulations
        self._engine.set(allow_swap=bool(rules.get("swap")), resign_threshold=0)

    def step(self, state: pyspiel.State) -> int:
        game = Game(self._size)
        for action in state.history():
            game.play(self._moves[action])
        move = self._engine.choose_move(game, time=self._time, simulations=self._simulations)
        return self._moves.index(move)

    def restart_at(self, state: pyspiel.State) -> None:
        """Each step reads the whole game from its state, so there is nothing to forget."""
