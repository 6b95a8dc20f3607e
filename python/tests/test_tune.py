"""SPSA on a game whose best settings are known, and the command on real games."""

import random
from pathlib import Path

import pytest

from toluene._runs import RunError
from toluene.tune import cli
from toluene.tune.spsa import Setting, after_match, estimate, moved


def tune(*flags):
    cli.tune(cli.parser().parse_args(["run", "--size", "7", *map(str, flags)]))


def test_the_values_go_to_the_best_ones_from_both_sides():
    settings, best = [Setting("low", 2, 1, False), Setting("high", 90, 10, False)], [5, 60]
    rng, history = random.Random(1), [[2, 90]]

    def elo(values):
        return -15 * ((values[0] - best[0]) ** 2 + (values[1] - best[1]) ** 2 / 100)

    for games in range(0, 4000, 2):
        signs = rng.choices([-1, 1], k=2)
        first, second = (elo(moved(settings, history[-1], signs, steps)) for steps in (1, -1))
        chance = 1 / (1 + 10 ** ((second - first) / 400))
        lead = sum(rng.choices([1, -1], [chance, 1 - chance], k=2))
        history.append(after_match(settings, history[-1], signs, lead, games))
    assert estimate(history) == pytest.approx(best, rel=0.1)


def test_a_run_resumes_and_finds_that_more_simulations_are_better(capsys):
    flags = ["--each", "param_mohex knowledge_threshold 0", "-j", 4]
    flags += ["--tune", "param_mohex max_games", 41, 40]
    tune(*flags, "--games", 16)
    before = Path("run/values.csv").read_text()
    tune(*flags, "--games", 64)
    after = Path("run/values.csv").read_text()
    assert after.startswith(before) and len(after.splitlines()) == 10
    command, _, value = capsys.readouterr().out.splitlines()[-1].rpartition(" ")
    assert command == "param_mohex max_games" and int(value) > 45
    with pytest.raises(RunError, match="not a run of these settings"):
        tune("--tune", "param_mohex puct_constant", 0.4, 0.1)


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        (["param_mohex puct_constant", 0.1, 0.2], "at most its start"),
        (["no such", 2, 1], "unknown command"),
    ],
)
def test_a_bad_setting_is_refused_with_its_cause(setting, cause):
    with pytest.raises((RunError, ValueError), match=cause):
        tune("--tune", *setting)
    assert not Path("run/values.csv").exists()
