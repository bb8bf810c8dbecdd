"""The picture of a world that is a grid. It is for people, and has no part in a run."""

import msgspec

Cell = tuple[int, int]  # row and column

STEPS = {"left": (0, -1), "down": (1, 0), "right": (0, 1), "up": (-1, 0)}  # as in FrozenLake
ARROWS = {"left": "←", "down": "↓", "right": "→", "up": "↑"}
MARKS = {"S": "start", ".": "floor", "#": "wall", "H": "hole", "C": "cliff", "G": "goal"}
FLOOR = "S."


class FloorPlan(msgspec.Struct, frozen=True):
    """A grid's cells, where each state lies, and which way each action goes."""

    rows: list[str]  # of MARKS
    cells: list[Cell]  # of each state. Gymnasium numbers holes and goals too
    moves: list[str]  # of each action: one of STEPS

    def mark(self, cell: Cell) -> str:
        """Return what is in a cell. All around the grid is wall."""
        row, column = cell
        inside = 0 <= row < len(self.rows) and 0 <= column < len(self.rows[0])
        return self.rows[row][column] if inside else "#"

    def ahead(self, state: int, action: int) -> Cell:
        """Return the cell at which a move aims."""
        (row, column), (down, across) = self.cells[state], STEPS[self.moves[action]]
        return row + down, column + across


def action_names(actions: int, plan: FloorPlan | None) -> list[str]:
    return plan.moves if plan else [f"action {action}" for action in range(actions)]
