import pytest

from support.radio import Room


@pytest.fixture
def new_room(tmp_path):
    rooms = []

    def open_room(*arguments, **air):
        rooms.append(Room(tmp_path / f"room{len(rooms)}", *arguments, **air))
        return rooms[-1]

    yield open_room
    for room in rooms:
        room.close()


@pytest.fixture
def room(new_room):
    return new_room()


@pytest.fixture
def impatient(monkeypatch):
    """A silent robot counts as lost, and an absent one as missing, within a second."""
    monkeypatch.setattr("lexibot.coordinator.seat.LONGEST_SILENCE", 0.7)
    monkeypatch.setattr("lexibot.benches.radio.GATHER_SECONDS", (0.7, 10))
