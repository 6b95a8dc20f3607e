from collections.abc import Callable, Sequence
from os import PathLike
from typing import Any, ClassVar, Literal, TypeAlias, final

import numpy as np
from numpy.typing import ArrayLike, NDArray

_Path: TypeAlias = str | PathLike[str]
_Size: TypeAlias = int | tuple[int, int] | str
_Color: TypeAlias = Literal["black", "white"]
_Fields: TypeAlias = dict[str, Any]
_Floats: TypeAlias = NDArray[np.float32]
_Inputs: TypeAlias = tuple[NDArray[np.uint8], NDArray[np.int16]]

__all__ = [
    "LANES",
    "MAX_THREADS",
    "TAPS",
    "VERSION",
    "Batches",
    "Book",
    "Engine",
    "Game",
    "Network",
    "Shard",
    "Stop",
    "convolve",
    "convolve_backwards",
    "main",
    "network_inputs",
    "play_match",
    "self_play",
]

VERSION: str
MAX_THREADS: int
TAPS: int
# The outputs that the sparse kernel works on together.
LANES: int

@final
class Game:
    players: tuple[str, str]
    result: str
    def __new__(cls, size: _Size = 11) -> Game: ...
    @staticmethod
    def parse(text: str) -> Game: ...
    @staticmethod
    def load(path: _Path) -> Game: ...
    @staticmethod
    def from_stones(
        size: _Size, black: Sequence[str], white: Sequence[str], to_move: _Color
    ) -> Game: ...
    @property
    def size(self) -> tuple[int, int]: ...
    @property
    def moves(self) -> list[str]: ...
    @property
    def to_move(self) -> _Color: ...
    @property
    def winner(self) -> _Color | None: ...
    @property
    def can_swap(self) -> bool: ...
    def play(self, move: str, color: _Color | None = None) -> None: ...
    def undo(self) -> str: ...
    def stones(self, color: _Color) -> list[str]: ...
    def empty_cells(self) -> list[str]: ...
    def distinct_openings(self) -> list[str]: ...
    def to_array(self) -> NDArray[np.int8]: ...
    def to_sgf(self) -> str: ...
    def to_link(self) -> str: ...
    def save(self, path: _Path) -> None: ...
    def copy(self) -> Game: ...
    def _repr_svg_(self) -> str: ...

@final
class Stop:
    def __new__(cls) -> Stop: ...
    def set(self) -> None: ...
    def is_set(self) -> bool: ...

@final
class Network:
    FORMAT: ClassVar[str]
    VALUE_UNITS: ClassVar[int]
    ERROR_UNITS: ClassVar[int]
    GROUP_CHANNELS: ClassVar[int]
    MAX_SIDE: ClassVar[int]
    PLANES: ClassVar[int]
    EMPTY_PLANE: ClassVar[int]
    MAX_INPUT: ClassVar[int]
    OUTLOOK_PLANES: ClassVar[int]
    def __new__(cls, path: _Path | None = None) -> Network: ...
    def evaluate(self, game: Game) -> tuple[float, _Floats]: ...

@final
class Book:
    OPENER_SENSITIVITY: ClassVar[float]
    def __new__(cls, path: _Path | None = None) -> Book: ...
    @staticmethod
    def from_bytes(contents: bytes) -> Book: ...
    def moves(self, game: Game) -> list[tuple[str, float, bool]]: ...
    def __len__(self) -> int: ...

@final
class Shard:
    @staticmethod
    def load(path: _Path) -> Shard: ...
    def save(self, path: _Path) -> None: ...
    def __len__(self) -> int: ...

@final
class Batches:
    def __new__(cls, shards: Sequence[Shard], seed: int = 0) -> Batches: ...
    def fork(self) -> Batches: ...
    def draw(self, count: int) -> tuple[_Inputs, tuple[_Floats, _Floats, _Floats, _Floats]]: ...

@final
class Engine:
    def __new__(cls, network: Network | None, seed: int) -> Engine: ...
    def get(self, key: str) -> str: ...
    def set(self, key: str, value: str) -> None: ...
    def analyze(
        self,
        game: Game,
        time: float | None,
        simulations: int | None,
        moves: Sequence[str] | None,
        on_progress: Callable[[_Fields], object] | None,
        stop: Stop | None,
    ) -> _Fields: ...
    def choose_move(
        self, game: Game, time: float | None, simulations: int | None, stop: Stop | None
    ) -> str: ...
    def solve(
        self, game: Game, time: float | None, nodes: int | None, stop: Stop | None
    ) -> _Fields: ...
    def winning_moves(
        self, game: Game, time: float | None, nodes: int | None, stop: Stop | None
    ) -> _Fields: ...
    def review(self, game: Game, time: float, threshold: float, swap_rule: bool) -> _Fields: ...
    def explain(self, game: Game, time: float) -> _Fields: ...

def convolve(
    inputs: _Floats, weights: _Floats, biases: _Floats, outputs: _Floats, threads: int
) -> None: ...
def convolve_backwards(
    inputs: _Floats, weights: _Floats, by_output: _Floats, by_input: _Floats, threads: int
) -> _Floats: ...
def network_inputs(game: Game) -> _Inputs: ...
def self_play(
    sizes: str,
    games: int,
    *,
    network: Network | None = None,
    simulations: int = 48,
    value_horizon: float | None = None,
    proofs: int = 0,
    seed: int = 0,
    threads: int = 1,
    games_at_once: int = 1,
    evaluate: Callable[
        [NDArray[np.uint8], NDArray[np.int16], NDArray[np.int32]], tuple[ArrayLike, ArrayLike]
    ]
    | None = None,
    deliver: tuple[int, Callable[[Shard], object]] | None = None,
    stop: Stop | None = None,
) -> Shard: ...
def play_match(
    folder: _Path,
    engines: Sequence[str],
    sizes: Sequence[_Size],
    games: int | None,
    setup: Sequence[str],
    openings: _Path | None,
    swap: bool,
    clock: str | None,
    concurrency: int,
    stop: Stop | None,
) -> str: ...
def main(program: Sequence[str], arguments: Sequence[str]) -> int: ...
