import hypothesis
import pytest

pytest_plugins = ["support.microbit", "support.pico"]

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """Each test works in its own folder, and sees none of the machine's ports or keys."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LEXIBOT_PORTS", str(tmp_path / "ports" / "*"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.delenv("LEXIBOT_TRACEBACK", raising=False)
