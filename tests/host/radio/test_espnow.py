"""The ESP-NOW link and the gateway on desktop MicroPython, over a stand-in `espnow` module."""

import os
import random
import select
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

import lexibot
from lexibot.links.connection import Connection
from lexibot.links.serial import SerialLink
from lexibot.radio.gateway import GatewayRadio
from lexicore.radio import tunnel
from support.radio import eventually, faults, played, virtual


def fill(room, robots, **setup):
    """The gateway is left where the host finds it by itself."""
    plug_in(room.add("gate", espnow=True, gateway=True, **setup))
    names = [f"robot-{number:02}" for number in range(robots)]
    for name in names:
        room.add(name, espnow=True, **setup)
    return names


def plug_in(gateway, port="ports/usb0"):
    Path("ports").mkdir(exist_ok=True)
    Path(port).symlink_to(gateway.port)


def on_board(room, script):
    home = room.folder / "bare"
    home.mkdir()
    (home / "port").write_text(str(room.ports[-1]))
    command = [lexibot.find_micropython(), "-c", script]
    environment = {"MICROPYPATH": f"{room.folder / 'firmware'}:.frozen"}
    return subprocess.check_output(command, cwd=home, env=environment, text=True).split()


def test_the_stand_in_has_the_real_limits(room):
    script = """
import espnow, network
def attempt(call, *arguments):
    try:
        call(*arguments)
    except OSError as error:
        print(error.args[1][15:])
driver = espnow.ESPNow()
attempt(driver.add_peer, bytes(6))
network.WLAN(network.STA_IF).active(True)
driver.active(True)
attempt(driver.send, espnow.BROADCAST, b"x")
for i in [0] + list(range(21)):
    attempt(driver.add_peer, bytes([i] * 6))
attempt(driver.send, bytes(6), bytes(251))
"""
    assert on_board(room, script) == ["NOT_INIT", "NOT_FOUND", "EXIST", "FULL", "ARG"]


def test_a_jammed_channel_never_blocks_a_sender(new_room):
    script = """
from lexiboard.radio.esp_now import Radio
radio = Radio({"channel": 1})
for _ in range(100):
    radio.send(b"", b"packet")  # raises once it has blocked
print(radio.driver.given < 32)
"""
    assert on_board(new_room(jammed=1), script) == ["True"]


def test_a_buffer_error_costs_only_the_packets_in_the_buffer(room):
    script = """
from lexiboard.radio.esp_now import Radio
radio = Radio({"channel": 1})
radio.driver.misaligned = True
for _ in range(2):
    radio.driver.queue.append((bytes(6), b"packet"))
    print(bool(radio.receive(0)))
"""
    assert on_board(room, script) == ["False", "True"]


def test_start_up_fixes_the_channel_and_turns_power_saving_off(room):
    script = """
import network
from lexiboard.radio.esp_now import Radio
def show():
    print(network.station.settings["channel"], network.station.settings["pm"])
show()
Radio({"channel": 6})
show()
"""
    assert on_board(room, script) == ["11", "1", "6", "0"]


@pytest.mark.slow
def test_more_robots_than_the_driver_has_peers(new_room):
    fill(new_room(24), 23)
    settings = {"meanings": 2, "max_rounds": 1}
    run = lexibot.run("lexicon", on="radio", **settings)
    assert played(run) == virtual(robots=23, **settings)
    assert set(faults(run)) <= {"retry"}


@pytest.mark.parametrize(
    "air",
    [
        pytest.param({"lost": 0.05, "cut": 0.05, "buffer_error": 0.02}, marks=pytest.mark.slow),
        {"false_failure": 0.5, "lost": 0.05},
    ],
    ids=["packets vanish or are cut short", "sends report falsely"],
)
def test_only_a_whole_reply_counts_and_a_retry_learns_once(new_room, air):
    names = fill(new_room(**air), 3, channel=6)
    settings = {"rule": "aco", "max_rounds": 5}
    run = lexibot.run("lexicon", on="radio", robot=names, **settings)
    assert played(run) == virtual(robots=3, **settings)
    assert set(faults(run)) == {"retry"}


def test_a_gateway_that_is_unplugged_is_found_on_its_new_port(room):
    names = fill(room, 2)

    class Replug(lexibot.Watcher):
        def round_ended(self, played):
            if played.round == 0:
                Path("ports/usb0").unlink()
                room.switch_on("gate")
                plug_in(room.robots["gate"], "ports/usb1")

    run = lexibot.run("lexicon", on="radio", robot=names, watcher=Replug())
    assert played(run) == virtual(robots=2)
    assert faults(run)


def test_a_gateway_survives_junk_and_sends_nothing_unasked(room):
    gateway = room.add("gate", espnow=True, gateway=True)
    plug_in(gateway)
    for name in ("ant", "bee"):  # which call everyone, the gateway too
        room.add(name, espnow=True, hostless=lexibot.Lexicon())
    with closing(SerialLink(gateway.port)) as link:
        assert Connection(link, 30).hello() == "gate"
    cable = os.open(gateway.port, os.O_RDWR | os.O_NOCTTY | os.O_NONBLOCK)
    eventually(lambda: (room.folder / "bee" / "lexibot.tables").exists())
    assert not select.select([cable], [], [], 0)[0]
    os.set_blocking(cable, True)
    os.write(cable, random.Random(1).randbytes(4096) + tunnel.wrap(b"short", b"packet"))
    os.close(cable)
    assert lexibot.listen(until_agreed=True, robot=["ant", "bee"]).agreed


def test_retries_do_not_pile_up_behind_the_cable(room, monkeypatch):
    written = []
    ant, bee = bytes(6), bytes([1] * 6)
    with closing(GatewayRadio(room.add("gate", espnow=True, gateway=True).port)) as radio:
        write = SerialLink.write
        monkeypatch.setattr(SerialLink, "write", lambda *to: written.append(to[1]) or write(*to))
        for address, packet in [(ant, b"first"), (bee, b"only"), (ant, b"again")]:
            radio.send(address, packet)
        eventually(lambda: radio.receive(0.01) or len(written) >= 2)
    assert written == [tunnel.wrap(ant, b"again"), tunnel.wrap(bee, b"only")]


def test_a_missing_or_doubled_gateway_is_reported(room):
    robot = room.add("ant", espnow=True)
    with pytest.raises(lexibot.LexibotError, match="no gateway is attached; `lexibot flash"):
        lexibot.run("lexicon", on="radio")
    with pytest.raises(lexibot.LexibotError, match=f"no gateway answers on {robot.port}"):
        GatewayRadio(robot.port)
    for name in ("one", "two"):
        plug_in(room.add(name, espnow=True, gateway=True), f"ports/{name}")
    with pytest.raises(lexibot.LexibotError, match="choose one with --gateway"):
        GatewayRadio()
