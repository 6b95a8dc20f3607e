"""The rounds of a run. In each, the engine plays while the learner trains on earlier games."""

import itertools
import os
import time
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field

import torch

from .. import Shard, Stop
from .._files import write_atomically
from .._runs import RunError
from .batches import Batch, draw_batches
from .games import Games
from .history import Round, plot_elo, write_table
from .learner import BATCHES_PER_STEP, CALIBRATION_BATCHES
from .rating import Rating, Score
from .run import Run
from .stream import Stream
from .window import Window


def core_seconds() -> float:
    times = os.times()
    return times.user + times.system + times.children_user + times.children_system


@dataclass(frozen=True)
class Recipe:
    games: Games | Stream
    rating: Rating
    borrowed: Sequence[Shard]
    # The least and the most samples for each new position. Between them, training lasts as long
    # as the round's games.
    reuse: tuple[float, float]
    rate_factor: float
    # The rounds before the first step, or None to let the window decide.
    play_first: int | None
    window_rounds: int
    # The threads that play in a round without training, and in one with it.
    playing_threads: tuple[int, int]
    drawing_threads: int
    rating_every: int
    seed: int


@dataclass(frozen=True)
class Loop:
    run: Run
    recipe: Recipe
    # The window's shards by round, so that each is read once.
    _shards: dict[int, Shard] = field(default_factory=dict)

    def play_round(self, is_last: bool) -> str:
        """Returns a line of progress."""
        run, number, started = self.run, len(self.run.rounds), time.monotonic()
        samples_before, core_seconds_before = run.learner.samples, core_seconds()
        window, stop = self._window(), Stop()
        threads = self.recipe.playing_threads[window is not None]
        is_rated = is_last or number % self.recipe.rating_every == 0
        run.discard_unfinished_round()
        with ThreadPoolExecutor(1) as executor:
            try:
                playing = executor.submit(self._play, number, samples_before, threads, stop)
                losses = self._train(window, playing) if window else [0.0] * 3
                positions = playing.result()
            finally:
                stop.set()
        if run.learner.has_diverged():
            raise RunError(f"round {number} diverged and is not saved; lower --rate-factor")
        score = self._rate(number, has_trained=window is not None) if is_rated else None
        best_elo = (run.rounds[run.anchor].elo or 0.0) if run.rounds else 0.0
        done = Round(
            number=number,
            seconds=time.monotonic() - started,
            core_seconds=core_seconds() - core_seconds_before,
            positions=positions,
            samples=run.learner.samples - samples_before,
            policy_loss=losses[0],
            value_loss=losses[1],
            action_loss=losses[2],
            elo=best_elo + (score.elo() if score else 0.0) if is_rated else None,
        )
        run.rounds.append(done)
        if is_rated and (score is None or score.is_better()):
            run.anchor = number
        run.save()
        self.export()
        verdict = "is the new best" if run.anchor == number else "does not replace the best"
        return f"{done} ({score}), which {verdict}" if score else str(done)

    def export(self) -> None:
        """Writes the files that follow from the checkpoint."""
        run = self.run
        run.learner.export(run.latest)
        if run.rounds:
            write_table(run.rounds, run.table)
            if run.snapshot(run.anchor).exists():
                write_atomically(run.best, run.snapshot(run.anchor).read_bytes())
            if run.rounds[-1].elo is not None:
                plot_elo(run.rounds, run.plot)

    def _window(self) -> Window | None:
        """None if this round only plays."""
        first = self.recipe.play_first
        if len(self.run.rounds) < (first or 1):
            return None
        window = Window.of(self.run, first or 1, self.recipe.window_rounds)
        return window if first or window.is_ready() else None

    def _seed(self, number: int) -> int:
        return self.recipe.seed << 32 | number

    def _play(self, number: int, samples: int, threads: int, stop: Stop) -> int:
        """Returns the number of positions."""
        shard = self.recipe.games.play(self.run.latest, samples, self._seed(number), threads, stop)
        shard.save(self.run.shard(number))
        self._shards[number] = shard
        return len(shard)

    def _rate(self, number: int, has_trained: bool) -> Score | None:
        """The score against the best network, or None if that is the same one."""
        run, seed, threads = self.run, self._seed(number), self.recipe.playing_threads[0]
        challenger, holder = run.snapshot(number), run.snapshot(run.anchor)
        run.learner.export(challenger)
        has_changed = has_trained or any(done.samples for done in run.rounds[run.anchor :])
        if not has_changed or not holder.exists():
            return None
        return self.recipe.rating.play(challenger, holder, run.match(number), seed, threads)

    def _train(self, window: Window, playing: Future[int]) -> list[float]:
        """Returns the mean losses."""
        run, learner, recipe = self.run, self.run.learner, self.recipe
        for past in range(window.rounds.start):
            self._shards.pop(past, None)
        for past in set(window.rounds) - self._shards.keys():
            self._shards[past] = Shard.load(run.shard(past))
        shards = [*(self._shards[past] for past in window.rounds), *recipe.borrowed]
        seed, size = self._seed(len(run.rounds)), learner.batch_size
        stream = draw_batches(shards, seed, learner.device, size, recipe.drawing_threads)
        new_steps = run.rounds[-1].positions / (size * BATCHES_PER_STEP)
        least, most = (max(int(reuse * new_steps), 1) for reuse in recipe.reuse)
        rate_factor = min(recipe.rate_factor, window.most_rate_factor())
        losses = []
        recent: deque[Batch] = deque(maxlen=CALIBRATION_BATCHES)
        for _ in range(most):
            batches = list(itertools.islice(stream, BATCHES_PER_STEP))
            losses.append(learner.step(batches, rate_factor * learner.usual_rate()))
            recent.extend(batches)
            if playing.done() and (len(losses) >= least or playing.exception()):
                break
        learner.prepare_export(recent)
        return torch.stack(losses).mean(0).tolist()
