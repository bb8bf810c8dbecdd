import os
import signal
from pathlib import Path

import hypothesis
import pytest

from lexibot.util.micropython import NOT_ON_WINDOWS
from support.home import move_home
from support.posix import require_posix

pytest_plugins = ["support.chips", "support.microbit", "support.pico"]

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")

# All tests share machine code and lists of fonts. These are read when their libraries are imported.
CACHE = Path(__file__).parents[1] / ".cache"
os.environ.setdefault("NUMBA_CACHE_DIR", str(CACHE / "numba"))
os.environ.setdefault("MPLCONFIGDIR", str(CACHE / "matplotlib"))

# A background job ignores Ctrl-C, and would pass that on to the commands that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_runtest_setup(item):
    if item.get_closest_marker("posix"):
        require_posix()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """On Windows a test runs until it asks for desktop MicroPython, and then counts as skipped."""
    report = yield
    if os.name != "posix" and report.failed and NOT_ON_WINDOWS in report.longreprtext:
        report.outcome = "skipped"
        report.longrepr = (*item.location[:2], "needs desktop MicroPython")
    return report


@pytest.fixture(scope="session", autouse=True)
def isolated_session(tmp_path_factory):
    """Fixtures that outlast a test see none of the machine's ports or keys either."""
    with pytest.MonkeyPatch.context() as patch:
        move_home(patch, tmp_path_factory.mktemp("home"))
        patch.setenv("LEXIBOT_PORTS", "")
        yield


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """Each test works in its own folder, and sees none of the machine's ports or keys."""
    monkeypatch.chdir(tmp_path)
    move_home(monkeypatch, tmp_path)
    if os.name == "posix":  # elsewhere ports are not files
        monkeypatch.setenv("LEXIBOT_PORTS", str(tmp_path / "ports" / "*"))
    monkeypatch.delenv("LEXIBOT_TRACEBACK", raising=False)
