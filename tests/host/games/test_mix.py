"""Teams that mix rules: who plays what, each rule's results, and the same run everywhere."""

import csv
import shutil
from pathlib import Path

import numpy as np
import pytest

import lexibot
from lexibot.inputs.grid import Grid
from lexibot.inputs.prepare import prepare
from lexibot.reports.command_line import repeat_command
from support.cli import lexibot as command
from support.cli import pasted
from support.home import move_home

MY_RULE = Path(__file__).parents[3] / "examples" / "my_rule.py"
TEAM = {"rule": "naming", "mix": "aco=2,mine.py=1", "max_rounds": 12}  # all share one compilation
CONDITIONS = {
    "plain": {},
    "parameters": {"rho": 0.6, "parameters": {"step": 3000}},
    "other places": {"mix": "mine.py=1,naming=1,aco=1,mine.py=2", "robots": 7, "topology": "ring"},
    "all at once": {
        **{"start_from": "earlier.sqlite", "committed": 1, "newcomers": 2, "noise": 0.02},
        **{"topology": "grid", "random_pairs": 9, "feedback": "pointing"},
    },
}


@pytest.fixture(autouse=True)
def mine(isolated):
    shutil.copy(MY_RULE, "mine.py")


def robots_of(game="lexicon", **settings):
    return prepare(game, settings).build().agents()


def rules_of(game="lexicon", **settings):
    return [type(robot).__module__.split(".")[-1] for robot in robots_of(game, **settings)]


def test_the_first_robots_play_the_mix_and_the_rest_the_rule():
    expected = ["aco", "aco", "win_stay", "aco", "urns"]
    assert rules_of(rule="urns", mix=" aco = 2, win-stay=1,naming=0,aco=1,") == expected
    assert rules_of(mix={"aco": np.int64(4), "urns": 3}) == ["aco"] * 4 + ["urns"] * 3
    assert rules_of("oneway", rule="q", mix="urns=1") == ["urns", "q"]


@pytest.mark.parametrize("condition", CONDITIONS)
def test_robots_micropython_and_simulator_agree(condition):
    lexibot.run("lexicon", rule="aco", log="earlier.sqlite")
    settings = TEAM | CONDITIONS[condition]
    simulated = lexibot.simulate("lexicon", 4, jobs=1, **settings)
    for on in ("virtual", "micropython") if condition == "all at once" else ("virtual",):
        run = lexibot.run("lexicon", seed=3, on=on, **settings)
        assert len([name for name in run.extras if "." in name]) == 9
        for name in simulated.records.dtype.names:
            value = run.summary()[name]
            assert simulated[name][3] == (-1 if value is None else value), name
    assert lexibot.verify(run.log).digest == run.digest


def test_a_rule_mixed_with_itself_gives_the_plain_run():
    plain = lexibot.run("lexicon", rule="aco", max_rounds=3)
    mixed = lexibot.run("lexicon", rule="aco", max_rounds=3, mix="aco=2")
    assert (mixed.digest, mixed.extras["efficiency.aco"]) == (plain.digest, plain.efficiency)


def test_each_rules_results_are_those_of_its_robots():
    run = lexibot.run("lexicon", **TEAM | {"max_rounds": 2, "patience": 1})
    with lexibot.RunLog(run.log) as log:
        exchanges = list(log.exchanges())
    game = prepare("lexicon", TEAM | {"max_rounds": 2, "patience": 1}).build()
    game.start(0)
    game.play_round()
    game.play_round()

    def understands(listener, speaker, meaning):
        signal = game.team[speaker].signal_for(meaning)
        return signal >= 0 and game.team[listener].meaning_of(signal) == meaning

    for rule, places in {"aco": (0, 1), "mine.py": (2,), "naming": (3, 4)}.items():
        for result, role in (("speaking", "speaker"), ("listening", "listener")):
            won = [row.guess == row.meaning for row in exchanges if getattr(row, role) in places]
            assert run.extras[f"{result}.{rule}"] == pytest.approx(np.mean(won))
        pairs = [(a, b) for a in places for b in range(5) if a != b]
        right = [understands(*p[::way], m) for p in pairs for way in (1, -1) for m in range(4)]
        assert run.extras[f"efficiency.{rule}"] == pytest.approx(np.mean(right))


def test_a_rule_that_never_spoke_has_no_share():
    settings = TEAM | {"random_pairs": 1, "max_rounds": 1, "patience": 1}
    run, simulated = lexibot.run("lexicon", **settings), lexibot.simulate("lexicon", 1, **settings)
    silent = [name for name, v in run.extras.items() if name.startswith("speaking") and v is None]
    assert [simulated.summary()[f"mean_{name}"] for name in silent] == [None, None]


def test_a_parameter_goes_to_the_rules_that_have_it():
    settings = {"rule": "incremental", "mix": "aco=1,mine.py=1", "parameters": {"step": 7}}
    aco, own, incremental, *_ = robots_of(rho=0.5, delta=0.25, **settings)
    assert (aco.rho, own.step, incremental.delta) == (16384, 7, 8192)
    assert not any([hasattr(aco, "step"), hasattr(own, "rho"), hasattr(incremental, "rho")])


def test_each_rule_keeps_its_own_default():
    Path("own.py").write_text(MY_RULE.read_text().replace("step", "rho"))
    aco, own, *_ = robots_of(mix="aco=1,own.py=1")
    assert (aco.rho, own.rho) == (9830, 32767 // 4)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        *(({"mix": mix}, "as in aco=2") for mix in ("aco", "aco=-1", "aco=1.5", "aco=1 urns=1", 3)),
        ({"mix": {"aco": "two"}}, "as in aco=2"),
        ({"mix": "aco=4,urns=2", "robots": 5}, "places 6 robots, and the team has only 5"),
        ({"mix": "aco=1001"}, "only 1,000"),
        ({"mix": "acco=1"}, "not 'acco'"),
        ({"mix": "q=1"}, "q is a rule of oneway"),
        ({"mix": "gone.py=1"}, "gone.py"),
        ({"mix": "urns=1", "rho": 0.5}, "mixed with urns=1, does not use rho"),
        ({"mix": "aco=1", "rule": "naming", "meanings": 1}, "only the rule naming"),
        ({"mix": ",".join(f"{n}.py=1" for n in range(9))}, "at most 8"),
    ],
)
def test_a_bad_mix_is_refused_with_its_cause(settings, cause):
    with pytest.raises(lexibot.BadInput, match=cause):
        prepare("lexicon", settings)


def test_a_grid_crosses_a_setting_only_with_the_mixes_that_use_it():
    grid = Grid.of("lexicon", {"mix": ["", "aco=1"], "rho": [0.1, 0.2]})
    assert [tuple(c.values()) for c in grid.cells()] == [("",), ("aco=1", 0.1), ("aco=1", 0.2)]
    assert list(grid.overridden({"mix": "urns=1"}).cells()) == [{"mix": "urns=1"}]


@pytest.mark.slow
def test_a_sweep_has_each_rules_results_and_knows_an_edited_file():
    Path("lab").mkdir()
    rule = Path(shutil.move("mine.py", "lab"))
    Path("lab/mixes.toml").write_text(
        'game = "lexicon"\nruns = 3\nrule = "naming"\nmax-rounds = 12\n'
        'mix = {aco = 2, "mine.py" = [1, 2]}'
    )
    sweep = lexibot.sweep("lab/mixes.toml")
    alone = lexibot.simulate("lexicon", 3, **TEAM | {"mix": {"aco": 2, rule: 2}})
    with (sweep.folder / "runs.csv").open() as file:
        rows = list(csv.DictReader(file))[3:]
    assert [float(row["speaking.mine.py"]) for row in rows] == list(alone["speaking.mine.py"])
    assert sweep.cells[1]["mean_listening.aco"] == alone.summary()["mean_listening.aco"]
    assert lexibot.sweep("lab/mixes.toml").played == 0
    lexibot.sweep("lab/mixes.toml", runs=1, on="virtual")
    rule.write_text(rule.read_text().replace("// 4", "// 5"))
    assert lexibot.sweep("lab/mixes.toml", runs=1, on="virtual").played == 2


@pytest.mark.slow
def test_cells_with_other_rules_leave_a_rules_results_empty():
    Path("mixes.toml").write_text('game = "lexicon"\nmax-rounds = 3\nmix = ["", "aco=1", "urns=1"]')
    sweep = lexibot.sweep("mixes.toml", on="virtual")
    assert list(sweep["speaking.aco"] >= 0) == [False, True, False]
    assert [cell["mean_speaking.urns"] is None for cell in sweep.cells] == [True, True, False]


def test_a_stopped_run_resumes_with_its_counts():
    class Stopper(lexibot.Watcher):
        def round_ended(self, played, *_):
            if played.round == 3:
                raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        lexibot.run("lexicon", log="cut.sqlite", watcher=Stopper(), **TEAM)
    whole = lexibot.run("lexicon", **TEAM)
    Path("mine.py").unlink()
    assert lexibot.resume("cut.sqlite").summary() | {"log": 0} == whole.summary() | {"log": 0}


@pytest.mark.slow
def test_a_logs_files_are_exported_by_name_and_run_only_once_trusted(tmp_path, monkeypatch):
    Path("other.py").write_text(MY_RULE.read_text() + "# another\n")
    log = lexibot.run("lexicon", mix="mine.py=1,other.py=1", max_rounds=3).log
    with pytest.raises(lexibot.BadInput, match=r"rule:mine\.py or rule:other\.py"):
        lexibot.export(log, what="rule")
    lexibot.export(log, "theirs.py", "rule:other.py")
    assert Path("theirs.py").read_text() == Path("other.py").read_text()
    move_home(monkeypatch, tmp_path / "stranger")
    assert "check-rule" in command("verify", log, status=2).stderr


@pytest.mark.slow
def test_the_command_prints_each_rule_and_can_be_repeated():
    words = "run lexicon --mix aco=2,mine.py=1 --max-rounds 3 --log a.sqlite"
    printed = command(*words.split()).stdout
    assert {"aco", "mine.py", "exclusive"} <= {line.split()[0] for line in printed.splitlines()}
    with lexibot.RunLog("a.sqlite") as log:
        assert log.outcome.digest in pasted(repeat_command(log.experiment, log.path))


@pytest.mark.slow
def test_oneway_agrees_with_a_rule_for_each_role():
    settings = {"rule": "q", "mix": "urns=1", "world": "lewis", "trials": 40, "alpha": 0.2}
    (digest,) = lexibot.simulate("oneway", 1, **settings)["digest"]
    for on in ("virtual", "micropython"):
        assert lexibot.run("oneway", on=on, **settings).digest == digest


@pytest.mark.slow
def test_boards_play_their_own_rules(new_board):
    boards = [new_board() for _ in range(3)]
    lexibot.flash(rule="mine.py")
    settings = TEAM | {"robots": 3, "mix": "aco=1,mine.py=1"}
    run = lexibot.run("lexicon", port=[board.port for board in boards], **settings)
    assert run.digest == lexibot.simulate("lexicon", 1, **settings)["digest"][0]
