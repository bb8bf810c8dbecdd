"""Bad settings are refused at once, with the cause and the allowed range."""

import numpy as np
import pytest

import lexibot
from lexibot.inputs.prepare import prepare
from lexibot.inputs.values import checked
from support.cli import lexibot as cli
from support.cli import lexibot_json, refusal


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("run lexicon --rule aco --rho 2", "rho must be a number from 0 to 1"),
        ("run lexicon --rule aco --rho nan", "rho must be a number from 0 to 1"),
        ("run lexicon --robots 1", "from 2 to 1,000"),
        ("simulate lexicon --robots 1001", "from 2 to 1,000"),
        ("run lexicon --meanings 65", "from 2 to 64"),
        ("run lexicon --meanings 1", "from 2 to 64"),
        ("run oneway --states four", "from 2 to 64"),
        ("run lexicon --seed 1073741824", "from 0 to 1,073,741,823"),
        ("simulate lexicon --seed 1073741823 --runs 2", "runs must be from 1 to 1"),
        ("simulate lexicon --runs 0", "from 1 to 10,000,000"),
        ("simulate lexicon --jobs 0", "from 1 to 1,024"),
        ("run lexicon --alpha 0.5", "alpha is a setting of the game oneway"),
        ("run oneway --robots 3", "robots is a setting of the game lexicon"),
        ("run lexicon --rho 0.5", "--rule aco"),
        ("run oneway --then-greedy", "--rule q"),
        ("run oneway --rule aco", "aco is a rule of lexicon"),
        ("run oneway --rule q --states 64", "16-bit Q-values separate only up to 62 steps"),
        ("run oneway --rule q --sender-cooling warm", "or greedy"),
        ("run lexicon --on micropython --robots 101", "from 2 to 100"),
        ("run lexicon --on micropython --port x", "--port"),
        ("run lexicon --robts 3", "--robots"),
        ("run chess", "lexicon or oneway"),
    ],
)
def test_the_command_line_refuses(arguments, expected, tmp_path):
    assert expected in refusal(*arguments.split())
    assert not list(tmp_path.glob("runs/*"))


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"robots": 2.5}, "whole number"),
        ({"robots": True}, "whole number"),
        ({"robts": 3}, "the nearest is 'robots'"),
        ({"meanings": ["cat", "cat"]}, "two meanings are named 'cat'"),
        ({"meanings": ["cat", "\x1b[2J"]}, "printable"),
        ({"committed": 5}, "committed must be 0 to 4"),
    ],
)
def test_the_api_refuses(settings, expected):
    with pytest.raises(lexibot.BadInput, match=expected):
        lexibot.run("lexicon", **settings)


def test_counts_must_be_whole_numbers():
    for wrong in ("2", 2.5):
        with pytest.raises(lexibot.BadInput, match="whole number"):
            lexibot.simulate("lexicon", jobs=wrong)
        with pytest.raises(lexibot.BadInput, match="whole number"):
            lexibot.study("lexicon", wrong)


def test_every_way_of_giving_settings_names_the_same_run():
    digests = {
        lexibot_json("run", "lexicon", "--rule", "aco", "--rho", ".5", "--seed", "07")["digest"],
        lexibot.run("lexicon", rule="aco", rho=np.float64(0.5), seed=np.int64(7)).digest,
        lexibot.run(lexibot.Lexicon(rule="aco", rho=0.5), seed=7, meanings="a, b,c,d").digest,
    }
    assert len(digests) == 1


def test_too_few_signals_are_allowed_with_a_notice():
    done = cli("run", "lexicon", "--signals", 3, "--max-rounds", 5, "--json")
    assert "cannot be solved" in done.stderr
    assert '"solved": false' in done.stdout


def test_a_rule_fills_in_its_defaults():
    settings = prepare("oneway", {"rule": "q"}).settings
    assert (settings.alpha, settings.gamma, settings.signals) == (0.1, 0.9, 8)
    assert (settings.sender_cooling, settings.receiver_cooling) == (200, "greedy")


def test_numpy_values_serve_as_names_and_parameters():
    given = {"meanings": np.array(["cat", "dog"]), "parameters": {"step": np.int64(4)}}
    settings = checked("lexicon", given)
    assert (settings.meaning_names, settings.parameters) == (("cat", "dog"), {"step": 4})
