"""Games that go on from round to round, so that an evaluator's batches stay full.

A round's last games would not fill the batches. Here a round is just the next games to end, and
those in play change to its network.
"""

import sys
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from queue import Empty, Full, Queue

from .. import Shard, Stop
from .files import load_network
from .games import Evaluator, Games

# How soon a thread that waits notices a stop.
POLL_SECONDS = 0.05


class Stream:
    """It plays until it is closed, but pauses when it is two rounds ahead."""

    def __init__(self, games: Games, evaluator: Evaluator) -> None:
        self.games, self.evaluator = games, evaluator
        self._sizes: str | None = None
        self._shards: Queue[Shard] = Queue(1)
        self._ended, self._playing = Stop(), Future[Shard]()
        self._executor = ThreadPoolExecutor(1)

    def play(self, network: Path, samples: int, seed: int, threads: int, stop: Stop) -> Shard:
        """As `Games.play`."""
        self.evaluator.load(load_network(network)[0])
        if (sizes := self.games.sizes_after(samples)) != self._sizes:
            self._ended.set()
            self._sizes, ended = sizes, Stop()
            self._ended = ended
            self._playing = self._executor.submit(
                self.games.self_play(network, samples, seed, threads),
                sys.maxsize,
                deliver=(self.games.games, lambda shard: self._put(shard, ended)),
                stop=ended,
            )
        while not stop.is_set() and not self._playing.done():
            with suppress(Empty):
                return self._shards.get(timeout=POLL_SECONDS)
        self._ended.set()
        return self._playing.result()

    def _put(self, shard: Shard, ended: Stop) -> None:
        while not ended.is_set():
            with suppress(Full):
                return self._shards.put(shard, timeout=POLL_SECONDS)

    def close(self) -> None:
        self._ended.set()
        self._executor.shutdown()
