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
