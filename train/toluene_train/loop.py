"""The rounds of a run. In each, the engine plays while the learner trains on earlier games."""

import itertools
import os
import time
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

import torch

from .calibration import calibrate
from .engine import BATCH_SIZE, Batch, Engine, TrainingError
from .files import save_network
from .history import Round, elo_lead, plot_elo, write_table
from .outputs import write_atomically
from .run import Run

# Several batches make a step, so that a step mixes board sizes.
BATCHES_PER_STEP = 4
# Enough to meet every common board size.
CALIBRATION_BATCHES = 40
# Samples are drawn from this share of the rounds so far, within these bounds.
WINDOW_SHARE = 0.4
MIN_WINDOW, MAX_WINDOW = 3, 60
# A network that leads the anchor by this much takes its place, since lopsided matches say little.
NEW_ANCHOR_LEAD = 120


def core_seconds() -> float:
    times = os.times()
    return times.user + times.system + times.children_user + times.children_system


@dataclass(frozen=True)
class Recipe:
    sizes: str
    games: int
    simulations: int
    proofs: int
    borrow: list[Path]
    # The least and the most samples for each new position. Between them, training lasts as long
    # as the round's games.
    reuse: tuple[float, float]
    rate_factor: float
    play_first: int
    cores: int
    rating_every: int
    rating_size: int
    rating_pairs: int
    seed: int


@dataclass(frozen=True)
class Loop:
    run: Run
    engine: Engine
    recipe: Recipe

    def play_round(self) -> Round:
        run, number, started = self.run, len(self.run.rounds), time.monotonic()
        samples_before, core_seconds_before = run.learner.samples, core_seconds()
        trains = number >= self.recipe.play_first
        engine = self.engine if trains else replace(self.engine, threads=self.recipe.cores)
        run.discard_unfinished_round()
        with ThreadPoolExecutor(1) as executor, engine.stopping_on_error():
            playing = executor.submit(self._play_and_rate, engine, number)
            losses = self._train(number, playing) if trains else [0.0] * 3
            positions, elo = playing.result()
        policy_loss, value_loss, action_loss = losses
        done = Round(
            number=number,
            seconds=time.monotonic() - started,
            core_seconds=core_seconds() - core_seconds_before,
            positions=positions,
            samples=run.learner.samples - samples_before,
            policy_loss=policy_loss,
            value_loss=value_loss,
            action_loss=action_loss,
            elo=elo,
        )
        if not all(weight.half().isfinite().all() for weight in run.learner.average.parameters()):
            raise TrainingError(f"round {number} diverged and is not saved; lower --rate-factor")
        run.rounds.append(done)
        if elo is not None and elo - (run.rounds[run.anchor].elo or 0) > NEW_ANCHOR_LEAD:
            run.anchor = number
        run.save()
        self.export()
        return done

    def export(self) -> None:
        """Writes the files that follow from the checkpoint."""
        run = self.run
        save_network(run.learner.average, run.learner.samples, run.latest)
        if run.rounds:
            write_table(run.rounds, run.table)
            if run.rounds[-1].elo is not None:
                plot_elo(run.rounds, run.plot)

    def _seed(self, number: int) -> int:
        return self.recipe.seed << 32 | number

    def _play_and_rate(self, engine: Engine, number: int) -> tuple[int, float | None]:
        run, recipe = self.run, self.recipe
        shard, seed = run.shard(number), self._seed(number)
        positions = engine.play(
            run.latest, shard, recipe.sizes, recipe.games, recipe.simulations, seed, recipe.proofs
        )
        if number % recipe.rating_every != 0:
            return positions, None
        write_atomically(run.snapshot(number), run.latest.read_bytes())
        if number == 0:
            return positions, 0.0
        games = 2 * recipe.rating_pairs
        wins = engine.wins(
            *(run.snapshot(number), run.snapshot(run.anchor), run.match(number)),
            *(recipe.rating_size, games),
        )
        return positions, (run.rounds[run.anchor].elo or 0) + elo_lead(wins, games)

    def _train(self, number: int, playing: Future[tuple[int, float | None]]) -> list[float]:
        """Returns the mean losses."""
        run, learner = self.run, self.run.learner
        # Counted by samples, the rounds include those that made the network the run started from.
        rounds_so_far = learner.samples / max(run.rounds[-1].samples, 1)
        wanted = max(int(WINDOW_SHARE * rounds_so_far), self.recipe.play_first, MIN_WINDOW)
        window = min(wanted, MAX_WINDOW)
        shards = [run.shard(past) for past in range(number)[-window:]] + self.recipe.borrow
        new_steps = run.rounds[-1].positions / (BATCH_SIZE * BATCHES_PER_STEP)
        least, most = (max(int(reuse * new_steps), 1) for reuse in self.recipe.reuse)
        stream = self.engine.batches(
            shards, most * BATCHES_PER_STEP, self._seed(number), learner.device
        )
        losses = []
        recent: deque[Batch] = deque(maxlen=CALIBRATION_BATCHES)
        with closing(stream):
            while batches := list(itertools.islice(stream, BATCHES_PER_STEP)):
                losses.append(learner.step(batches, self.recipe.rate_factor))
                recent.extend(batches)
                if playing.done() and (len(losses) >= least or playing.exception()):
                    break
        calibrate(learner.average, recent)
        return torch.stack(losses).mean(0).tolist()
