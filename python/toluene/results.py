"""What the engine answers. A win rate is from 0 to 1, and is an estimate unless it is `proved`."""

from dataclasses import dataclass, field
from typing import Literal

Color = Literal["black", "white"]


@dataclass(frozen=True)
class WeighedMove:
    """A move, with its win rate for the player who makes it."""

    move: str
    win_rate: float
    proved: bool
    visits: int
    prior: float
    line: list[str]


@dataclass(frozen=True)
class Analysis:
    """A position's win rate for the player to move, and its moves with the best first."""

    to_move: Color
    win_rate: float
    proved: bool
    simulations: int
    seconds: float
    moves: list[WeighedMove]
    svg: str = field(repr=False)

    def _repr_svg_(self) -> str:
        return self.svg


@dataclass(frozen=True)
class Solution:
    """A proof's result. There is no `winner` if a limit was met first."""

    winner: Color | None
    winning_move: str | None
    main_line: list[str]
    nodes: int
    seconds: float


@dataclass(frozen=True)
class MoveMap:
    """The empty cells by what is proved of a move there."""

    winning: list[str]
    losing: list[str]
    open: list[str]


@dataclass(frozen=True)
class ReviewedMove:
    """`best` is the engine's line in the move's place, and `reply` its line after the move."""

    color: Color
    move: str
    black_win_rate: float
    proved: bool
    loss: float
    mistake: bool
    best: list[str]
    reply: list[str]


@dataclass(frozen=True)
class Review:
    """The `winner` is proved in every position from the move numbered `proved_from`."""

    winner: Color | None
    proved_from: int | None
    moves: list[ReviewedMove]
    text: str = field(repr=False)
    sgf: str = field(repr=False)
    html: str = field(repr=False)

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Explanation:
    """Why a position is won. `key` is the winner's first move, if it is the winner's turn."""

    winner: Color
    key: str | None
    text: str = field(repr=False)
    svg: str = field(repr=False)

    def __str__(self) -> str:
        return self.text

    def _repr_svg_(self) -> str:
        return self.svg
