import json
import os
import subprocess
import sys
import sysconfig

COMMAND = [sys.executable, "-m", "lexibot"]


def lexibot(*arguments, status=0):
    """Run the command, and require this exit status."""
    done = subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, encoding="utf-8")
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    assert "unexpected" not in done.stderr
    return done


def pasted(line):
    """Run a printed command in this platform's shell, and return what it prints."""
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    done = subprocess.run(
        line, shell=True, capture_output=True, encoding="utf-8", env=os.environ | {"PATH": path}
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def lexibot_json(*arguments):
    return json.loads(lexibot(*arguments, "--json").stdout)


def refusal(*arguments):
    """The message with which bad input is refused."""
    message = lexibot(*arguments, status=2).stderr
    assert 1 <= len(message.splitlines()) <= 2, message
    return message
