"""Keeps machine code in the user's cache folder. Whatever goes wrong there costs only time.

Each file starts with a checksum, so one that is damaged, or half written, is just compiled again.
"""

import hashlib
import pickle
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult

FILES_KEPT = 500  # those last used
_SUFFIX = ".code"
_CHECKSUM_BYTES = hashlib.sha256().digest_size


def folder() -> Path:
    """Return the folder that holds the machine code."""
    return Path(numba.config.CACHE_DIR or platformdirs.user_cache_path("lexibot"), "machine-code")


class CodeCache(NullCache):
    """Takes the place of numba's own cache for one function."""

    def __init__(self, fingerprint: str) -> None:
        self._fingerprint = fingerprint

    def load_overload(self, arguments: Any, context: Any) -> Any:
        context.refresh()
        with suppress(Exception):
            path = self._path(arguments, context)
            stored = path.read_bytes()
            checksum, code = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
            if checksum == _checksum(path, code):
                with suppress(OSError):
                    path.touch()
                return CompileResult._rebuild(context, *pickle.loads(code))
        return None

    def save_overload(self, arguments: Any, result: Any) -> None:
        with suppress(Exception):
            if result.library.has_dynamic_globals:  # addresses that hold in this process only
                return
            path = self._path(arguments, result.target_context)
            code = serialize.dumps(result._reduce())
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(_checksum(path, code) + code)
            files = sorted(path.parent.glob(f"*{_SUFFIX}"), key=lambda file: file.stat().st_mtime)
            for file in files[:-FILES_KEPT]:
                file.unlink()

    def _path(self, arguments: Any, context: Any) -> Path:
        processor = context.codegen().magic_tuple()
        key = repr((self._fingerprint, list(map(str, arguments)), processor))
        return folder() / (hashlib.sha256(key.encode()).hexdigest()[:32] + _SUFFIX)


def _checksum(path: Path, code: bytes) -> bytes:
    return hashlib.sha256(path.name.encode() + code).digest()
