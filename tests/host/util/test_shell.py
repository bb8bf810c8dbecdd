"""A printed command, pasted into the user's shell, gives the program the very words."""

import json
import sys
from pathlib import Path

import pytest

from lexibot.util import shell
from support import cli

WINDOWS = {
    r"runs\größe-1.sqlite": r"runs\größe-1.sqlite",
    r"C:\My runs\a.sqlite": r'"C:\My runs\a.sqlite"',
    "food,water": '"food,water"',
    "mpy-cross>=1.28": '"mpy-cross>=1.28"',
    "it's (a) ^b & c | d; @e!": '''"it's (a) ^b & c | d; @e!"''',
    "*": '"*"',
    "-a.b": '"-a.b"',
    "~": '"~"',
    "runs\\": "runs\\",
    "my runs\\": 'my" runs"\\',
    "$PATH $(exit) $$": '$"PATH "$"(exit) "$""$',
    "%PATH%": '%"PATH"%',
    r"runs\%PATH% 5": r'runs\%"PATH"%" 5"',
    r"\\pc\c$\a b": r'\\pc\c$"\a b"',
    "50%,${a}": '50%","$"{a}"',
    'a "b & c" d': '"a ""b & c"" d"',
    "": '""',
    # These have no spelling that suits PowerShell too.
    r"a\"b": r'"a\\""b"',
    "(%PATH%)": '"("%"PATH"%")"',
    "“a” `b`": '"“a” `b`"',
}


@pytest.fixture
def on_windows(monkeypatch):
    def command(*words):
        with monkeypatch.context() as patch:
            patch.setattr(sys, "platform", "win32")
            return shell.command(*words)

    return command


@pytest.mark.parametrize(("word", "spelled"), WINDOWS.items(), ids=range(len(WINDOWS)))
def test_the_spelling_for_windows(on_windows, word, spelled):
    assert on_windows("lexibot", word) == f"lexibot {spelled}"


def test_what_windows_cannot_quote_starts_no_command(on_windows):
    assert on_windows("lexibot", "a\r\ncalc") == 'lexibot "a??calc"'
    assert on_windows("lexibot", "a”", "|calc") == 'lexibot "a?" "|calc"'


def test_this_platforms_shell_hands_over_each_word():
    script = "import json, lexibot.util.shell as s; print(json.dumps(s.arguments()))"
    Path("echo.py").write_text(script)
    line = shell.command(sys.executable, "echo.py", *WINDOWS)
    assert json.loads(cli.pasted(line)) == list(WINDOWS)


def test_the_next_step_after_a_run_works_for_any_name():
    log = Path("%OS% & $OS, it's", "[a].sqlite")
    printed = cli.lexibot("run", "lexicon", "--robots", 2, "--log", log).stdout
    step = shell.command("lexibot", "report", log)
    assert step in printed
    cli.pasted(step)
    assert log.with_suffix(".html").is_file()


def test_the_tests_keep_out_of_the_users_folders(tmp_path):
    script = "import platformdirs as p; print(p.user_data_dir(), p.user_config_dir(), sep='|')"
    folders = cli.pasted(shell.command(sys.executable, "-c", script)).strip().split("|")
    assert [Path(folder).is_relative_to(tmp_path) for folder in folders] == [True, True]
