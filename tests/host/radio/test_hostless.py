"""Robots with no host, on desktop MicroPython, with a tenth of their packets lost."""

import time

import pytest

import lexibot
from lexibot.benches.processes import write_firmware
from support.cli import lexibot as command
from support.cli import lexibot_json
from support.radio import eventually, played, virtual

FIVE = ["ant", "bee", "cod", "doe", "eel"]
GAME = lexibot.Lexicon(meaning_names=("food", "water", "home", "danger"))


def switch_on(room, names, game=GAME):
    for name in names:
        room.add(name, hostless=game, faults={"lost": 0.1})


def agreement(room, names):
    heard = lexibot.listen(until_agreed=True, address=room.addresses, robot=names, wait=120)
    assert heard.agreed
    assert [words.says for words in heard.robots.values()] == [heard.lexicon] * len(names)
    assert len(set(heard.lexicon)) == len(heard.lexicon)
    return heard.lexicon


def tables(room, name):
    return room.folder / name / "lexibot.tables"


@pytest.mark.slow
def test_a_team_agrees_teaches_a_latecomer_and_remembers(room):
    switch_on(room, FIVE)
    eventually(lambda: all(tables(room, name).exists() for name in FIVE))  # with nobody listening
    lexicon = agreement(room, FIVE)
    saved = [tables(room, name).stat().st_mtime_ns for name in FIVE]

    switch_on(room, ["fox"])
    assert agreement(room, [*FIVE, "fox"]) == lexicon
    assert [tables(room, name).stat().st_mtime_ns for name in FIVE] == saved

    room.close()
    room.switch_on("ant"), room.switch_on("bee")
    addresses = [f"--address={address}" for address in room.addresses]
    heard = lexibot_json("listen", *addresses)
    assert (heard["agreed"], heard["lexicon"], list(heard["robots"])) == (True, lexicon, FIVE[:2])
    lines = command("listen", *addresses).stdout.splitlines()
    assert lines[1].split() == ["food", str(lexicon[0]), str(lexicon[0])]
    assert lines[-1].startswith("They agree: 100%")


@pytest.mark.slow
def test_five_robots_agree_in_twenty_tries_of_twenty(new_room):
    lexicons, seconds = set(), []
    for _ in range(20):
        room = new_room()
        began = time.monotonic()
        switch_on(room, FIVE)
        lexicons.add(tuple(agreement(room, FIVE)))
        seconds.append(round(time.monotonic() - began, 1))
        room.close()
    print("seconds to agree:", sorted(seconds))
    assert len(lexicons) > 5  # each team invents its own


@pytest.mark.slow
def test_two_teams_that_settled_apart_come_to_agree(room):
    for pair in (FIVE[:2], FIVE[2:4]):
        room.close()
        switch_on(room, pair, lexibot.Lexicon(meanings=6, feedback="pointing"))
        agreement(room, pair)
        eventually(lambda: all(tables(room, name).exists() for name in room.robots))
    room.switch_on("ant"), room.switch_on("bee")
    agreement(room, FIVE[:4])


@pytest.mark.slow
def test_the_tables_of_an_unfinished_run_are_only_a_start(room):
    room.add("ant"), room.add("bee")
    lexibot.run("lexicon", on="radio", address=room.addresses, meanings=8, max_rounds=1)
    room.close()
    switch_on(room, ["ant", "cod"], lexibot.Lexicon(meanings=8))
    agreement(room, ["ant", "cod"])


def test_robots_emit_their_words_and_keep_their_names(room):
    for name in FIVE[:2]:
        emit = b"def emit(signal):\n    with open('said', 'a') as f: f.write(str(signal))"
        write_firmware(room.folder / name, {"program.py": emit})
    switch_on(room, FIVE[:2])
    eventually(lambda: all(tables(room, name).exists() for name in room.robots))
    assert b'"food\\nwater\\nhome\\ndanger"' in tables(room, "ant").read_bytes()
    assert set((room.folder / "ant" / "said").read_text()) == set("0123")


def test_a_host_takes_robots_over_undisturbed_by_the_rest(room):
    switch_on(room, FIVE[:4])
    run = lexibot.run("lexicon", on="radio", address=room.addresses, robot=FIVE[:2])
    assert played(run) == virtual(robots=2)


@pytest.mark.slow
def test_robots_of_different_games_keep_apart(room):
    switch_on(room, FIVE[:2])
    switch_on(room, FIVE[2:4], lexibot.Lexicon(meanings=3))
    assert [len(agreement(room, pair)) for pair in (FIVE[:2], FIVE[2:4])] == [4, 3]
    with pytest.raises(lexibot.LexibotError, match="differ in size"):
        lexibot.listen(address=room.addresses, robot=FIVE[:4])


def test_a_robot_that_never_played_has_no_lexicon(room):
    room.add("ant")
    heard = lexibot.listen(address=room.addresses, robot=["ant"])
    assert (heard.agreed, heard.efficiency, heard.lexicon) == (False, 0, [])
