"""Simultaneous perturbation stochastic approximation (Spall, 1992).

Two engines get every setting moved by its step, in opposite random directions. All settings then
move towards the winner's. So one series of games tunes them all, however many there are.
"""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass

# The share of its step by which a setting moves for a lead of one game, at the start of a run.
GAIN = 0.04
# The gain falls with the root of the games so far, counted in these.
DECAY_GAMES = 1000


@dataclass(frozen=True)
class Setting:
    # The GTP command that sets it, without the value.
    command: str
    start: float
    step: float
    is_whole: bool

    def text(self, value: float) -> str:
        return f"{self.command} {round(value) if self.is_whole else f'{value:.6g}'}"


def moved(
    settings: Sequence[Setting], values: Sequence[float], signs: Sequence[int], steps: float
) -> list[float]:
    """Each value after so many `steps` in the direction of its sign."""
    moves = zip(settings, values, signs, strict=True)
    return [value + sign * steps * setting.step for setting, value, sign in moves]


def after_match(
    settings: Sequence[Setting],
    values: Sequence[float],
    signs: Sequence[int],
    lead: int,
    games: int,
) -> list[float]:
    """`lead` is that of the engine that followed `signs`, and `games` were played before it."""
    values = moved(settings, values, signs, lead * GAIN / (1 + games / DECAY_GAMES) ** 0.5)
    # No engine may be given a negative value.
    return [max(value, setting.step) for setting, value in zip(settings, values, strict=True)]


def estimate(history: Sequence[Sequence[float]]) -> list[float]:
    """The means over the later half of a run, since the values never stop wandering."""
    return [statistics.fmean(one) for one in zip(*history[len(history) // 2 :], strict=True)]
