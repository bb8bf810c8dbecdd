"""A destination that cannot serve is refused before the work, and nothing is lost."""

import errno
import os
import shlex
import stat
import subprocess
from pathlib import Path

import pytest

import lexibot
from lexibot.util.files import noting_inputs
from lexibot.util.outputs import CSV, Output
from lexibot.worlds.graphfile import read_graph
from support import cli
from support.posix import require_posix


def test_results_never_replace_an_experiment_file():
    Path("mine.toml").write_text('game = "lexicon"')
    assert "this command reads" in cli.refusal("simulate", "mine.toml", "--out", "mine.toml")
    assert Path("mine.toml").read_text() == 'game = "lexicon"'


def test_csv_is_not_written_under_the_name_of_another_format():
    assert "writes CSV" in cli.refusal("simulate", "lexicon", "--out", "runs.parquet")
    with pytest.raises(lexibot.BadInput, match=r"writes CSV, not \.xlsx"):
        lexibot.export(lexibot.run("lexicon").log, "exchanges.xlsx")


@pytest.mark.parametrize("locked", ["results", "runs.csv"])
def test_a_read_only_folder_or_file_is_named(monkeypatch, locked):
    Path("results").mkdir()
    Path("results/runs.csv").touch()
    # Permissions would not stop root.
    monkeypatch.setattr(os, "access", lambda path, mode: Path(path).name != locked)
    with pytest.raises(lexibot.BadInput, match=f"{locked} is read-only"):
        Output("results/runs.csv", CSV)


def test_a_folder_is_not_reported_as_missing():
    Path("study").mkdir()
    with pytest.raises(lexibot.BadInput, match="study is a folder"):
        lexibot.export("study")


@pytest.fixture
def log():
    return lexibot.run("lexicon", robots=2, meanings=2, log="a.sqlite").log


def write(path, format=CSV, **options):
    with Output(path, format, **options).text() as file:
        file.write("new\n")


def symlink(name, target):
    require_posix()  # Windows lets only some users make one
    Path(name).symlink_to(target)
    return name


def shell(line):
    command = line.replace("lexibot", shlex.join(cli.COMMAND))
    return subprocess.run(command, shell=True, capture_output=True, text=True, check=True)


@pytest.mark.parametrize("name", ["net.csv", "./folder/../net.csv", "soft.csv", "hard.csv"])
def test_an_input_is_kept_under_any_name(name):
    Path("net.csv").write_text("0,1\n")
    Path("folder").mkdir()
    if name == "soft.csv":
        symlink(name, "net.csv")
    Path("hard.csv").hardlink_to("net.csv")
    with noting_inputs():
        early = Output(name, CSV)
        read_graph("net.csv")
        with pytest.raises(lexibot.BadInput, match="this command reads"), early.text():
            pass
    assert Path("net.csv").read_text() == "0,1\n"


@pytest.mark.parametrize("name", ["", "-wal", "-shm", "-journal", "-lock"])
@pytest.mark.parametrize("linked", [False, True])
def test_a_log_and_its_side_files_are_never_written(log, name, linked):
    Path("plain").write_bytes(log.read_bytes())
    path = symlink("link.csv", f"plain{name}") if linked else f"plain{name}"
    with pytest.raises(lexibot.BadInput, match="is a log"):
        lexibot.export(log, path)
    assert Path("plain").read_bytes() == log.read_bytes()


@pytest.mark.parametrize("name", ["runs", "runs.CSV", "runs.txt", "rho-0.3", "new/folder/runs.csv"])
def test_a_name_that_claims_no_other_format_is_taken(name):
    write(name)
    assert Path(name).read_text() == "new\n"


@pytest.mark.parametrize("name", ["rule.py", "runs.csv.gz", "runs.tsv", "to-rule.csv"])
def test_a_suffix_that_contradicts_the_format_is_refused(name):
    links = [symlink(name, "rule.py")] if name == "to-rule.csv" else []
    with pytest.raises(lexibot.BadInput, match="this writes CSV"):
        write(name)
    assert [path.name for path in Path().iterdir()] == links


def test_default_names_replace_only_lexibots_own_output(log):
    for _ in range(2):
        page = lexibot.report(log, figures="figures")
    for path in (Path("figures/tables.pdf"), page):
        path.write_text("mine")
        with pytest.raises(lexibot.BadInput, match="Lexibot did not write it"):
            lexibot.report(log, figures="figures")
        assert path.read_text() == "mine"


@pytest.mark.posix
def test_a_replaced_file_keeps_its_mode_and_its_links():
    Path("private.csv").touch(0o640)
    Path("link.csv").symlink_to("private.csv")
    write("link.csv")
    assert Path("link.csv").is_symlink()
    assert Path("private.csv").read_text() == "new\n"
    assert stat.S_IMODE(Path("private.csv").stat().st_mode) == 0o640


def test_a_failure_leaves_the_earlier_file_and_no_draft():
    Path("runs.csv").write_text("old")
    full = pytest.raises(lexibot.LexibotError, match=r"cannot write runs\.csv: No space")
    with full, Output("runs.csv", CSV).text():
        raise OSError(errno.ENOSPC, "No space left")
    assert ([path.name for path in Path().iterdir()], Path("runs.csv").read_text()) == (
        ["runs.csv"],
        "old",
    )


@pytest.mark.posix
def test_a_loop_of_links_is_refused():
    Path("loop.csv").symlink_to("loop.csv")
    with pytest.raises(lexibot.BadInput, match="cannot write loop"):
        write("loop.csv")


@pytest.mark.posix
def test_a_pipe_and_a_device_stay_what_they_are():
    os.mkfifo("pipe")
    reader = os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)
    write("pipe")
    assert os.read(reader, 9) == b"new\n"
    os.close(reader)
    write(os.devnull)
    assert Path("pipe").is_fifo()
    assert Path(os.devnull).is_char_device()


@pytest.mark.parametrize(
    ("redirection", "kept"),
    [("/dev/stdout >>", "old\n"), ("/dev/stdout >", ""), ("/dev/fd/3 3>>", "old\n")],
)
@pytest.mark.posix
def test_a_redirection_does_what_the_shell_says(log, redirection, kept):
    lexibot.export(log, "plain.csv")
    Path("all.log").write_text("old\n")
    shell(f"lexibot export a.sqlite --out {redirection} all.log")
    assert Path("all.log").read_text() == kept + Path("plain.csv").read_text()
