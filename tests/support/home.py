"""Keeps the tests out of the user's own folders."""

# What platformdirs reads: the first two on Linux and macOS, the last on Windows.
FOLDERS = {
    "XDG_CONFIG_HOME": "config",
    "XDG_DATA_HOME": "data",
    "WIN_PD_OVERRIDE_LOCAL_APPDATA": "data",
}


def move_home(monkeypatch, folder):
    """Keep Lexibot's keys and approvals in this folder, for subprocesses too."""
    for variable, name in FOLDERS.items():
        monkeypatch.setenv(variable, str(folder / name))
