import json
import subprocess
import sys

COMMAND = [sys.executable, "-m", "lexibot"]


def lexibot(*arguments, status=0):
    """Run the command, and require this exit status."""
    done = subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    assert "unexpected" not in done.stderr
    return done


def lexibot_json(*arguments):
    return json.loads(lexibot(*arguments, "--json").stdout)


def refusal(*arguments):
    """The message with which bad input is refused."""
    message = lexibot(*arguments, status=2).stderr
    assert 1 <= len(message.splitlines()) <= 2, message
    return message
