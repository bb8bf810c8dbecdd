import pytest

from support.desktop_board import DesktopBoard


@pytest.fixture
def new_board(tmp_path):
    """Call it for a blank board, which `boards` and `flash` find by themselves."""
    boards = []

    def plug_in(folder=tmp_path):
        boards.append(DesktopBoard(folder, f"board{len(boards)}"))
        return boards[-1]

    yield plug_in
    for board in boards:
        board.unplug()


@pytest.fixture
def board(new_board):
    return new_board()
