"""Prints the path of conda-forge's build of a Python version: python -m tools.other_python 3.13"""

import asyncio
import sys

import platformdirs

from lexibot.util.micropython import fetch

prefix = platformdirs.user_cache_path("lexibot") / f"python-{sys.argv[1]}"
asyncio.run(fetch(f"python {sys.argv[1]}.*", prefix))
print(prefix / "bin" / "python")
