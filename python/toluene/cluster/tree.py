"""Which position a big solve turns to next: job-level proof-number search.

Wu, Lin, Sun, Kao, Lin, Chan and Chen, "Job-level proof number search" (2013). Each leaf is one
job. A running job counts as a virtual win or loss, whichever looks likelier, so that the next
job is the one that would be needed after it.

The tree knows that a position is solved, but not who wins it. It steers, and can prove nothing.
"""

from collections import defaultdict, deque
from collections.abc import Iterable
from typing import NamedTuple


class Position(NamedTuple):
    size: str
    black: str
    white: str
    to_move: str


class Move(NamedTuple):
    """The guesses, for the player who moves, serve until `position` has had its job."""

    position: Position
    proof: float
    disproof: float
    looks_won: bool


class Outlook(NamedTuple):
    """A move as its player sees it now."""

    proof: float
    disproof: float
    # Its result if all running jobs end as expected, or None if it would still be open.
    virtual_win: bool | None
    has_idle_leaf: bool


class Tree:
    def __init__(self, roots: Iterable[Position]) -> None:
        self.roots = deque(dict.fromkeys(roots))
        self.solved: set[Position] = set()
        # The open moves of each position that has had its job and is not solved.
        self.moves: dict[Position, list[Move]] = {}
        self._running: set[Position] = set()
        self._parents: defaultdict[Position, set[Position]] = defaultdict(set)
        self._outlooks: dict[Position, Outlook] = {}

    def parents(self, position: Position) -> list[Position]:
        """The open positions in which a move to `position` is still open."""
        return sorted(self._parents.get(position, ()))

    def matters(self, position: Position) -> bool:
        pending, seen = [position], {position}
        while pending:
            if (position := pending.pop()) in self.roots:
                return True
            pending += (parents := set(self.parents(position)) - seen)
            seen |= parents
        return False

    def set_moves(self, position: Position, moves: list[Move] | None) -> None:
        """None if the position is solved."""
        self.stop(position)
        for move in self.moves.pop(position, []):
            self._parents[move.position].discard(position)
        if moves is None:
            self.solved.add(position)
        else:
            self.moves[position] = moves
            for move in moves:
                self._parents[move.position].add(position)

    def stop(self, position: Position) -> None:
        self._running.discard(position)
        self._forget(position)

    def start_next(self) -> Position | None:
        """The most useful leaf that has no job, which then counts as running. Roots take turns."""
        roots = [Move(root, 0, 0, True) for root in self.roots if root not in self.solved]
        position = self._choose(roots, by_proof=False)
        if position is None:
            return None
        self.roots.remove(position)
        self.roots.append(position)
        while child := self._choose(self.moves.get(position, []), by_proof=True):
            position = child
        self._running.add(position)
        self._forget(position)
        return position

    def _choose(self, moves: list[Move], by_proof: bool) -> Position | None:
        """Work on a move that running jobs should settle is a last resort."""

        def rank(move: Move) -> tuple[bool, float]:
            outlook = self._outlook(move)
            return outlook.virtual_win is not None, outlook.proof if by_proof else 0

        idle = [move for move in moves if self._outlook(move).has_idle_leaf]
        return min(idle, key=rank).position if idle else None

    def _outlook(self, move: Move) -> Outlook:
        position = move.position
        if position not in self.moves:
            is_idle = position not in self._running
            return Outlook(move.proof, move.disproof, None if is_idle else move.looks_won, is_idle)
        if position not in self._outlooks:
            replies = [self._outlook(reply) for reply in self.moves[position]]
            wins = {reply.virtual_win for reply in replies}
            self._outlooks[position] = Outlook(
                proof=sum(reply.disproof for reply in replies),
                disproof=min(reply.proof for reply in replies),
                virtual_win=False if True in wins else None if None in wins else True,
                has_idle_leaf=any(reply.has_idle_leaf for reply in replies),
            )
        return self._outlooks[position]

    def _forget(self, position: Position) -> None:
        self._outlooks.pop(position, None)
        for parent in self.parents(position):
            if parent in self._outlooks:
                self._forget(parent)
