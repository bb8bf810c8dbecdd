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
from numba.core.registry import cpu_target

FILES_KEPT = 500  # those last used
_CODE, _MISSED = ".code", ".missed"
_BYTES_A_SECOND = 10  # the length of a file of time missed is all that it says
_CHECKSUM_BYTES = hashlib.sha256().digest_size


def folder() -> Path:
    """Return the folder that holds the machine code."""
    return Path(numba.config.CACHE_DIR or platformdirs.user_cache_path("lexibot"), "machine-code")


class CodeCache(NullCache):
    """Takes the place of numba's own cache for one function."""

    def __init__(self, fingerprint: str) -> None:
        processor = cpu_target.target_context.codegen().magic_tuple()
        self._name = hashlib.sha256(repr((fingerprint, processor)).encode()).hexdigest()[:32]
        self._missed = 0.0

    def has_code(self) -> bool:
        """Tell whether the code has been saved, though it may since have been damaged."""
        with suppress(OSError):
            return self._path(_CODE).exists()
        return False

    def note_missed(self, seconds: float) -> None:
        """Note that slower code played for so long in place of this."""
        whole, self._missed = divmod(self._missed + seconds * _BYTES_A_SECOND, 1)
        if whole:
            with suppress(OSError), self._path(_MISSED).open("ab") as file:
                file.write(bytes(int(whole)))

    def seconds_missed(self) -> float:
        """Sum the seconds that any process has noted."""
        with suppress(OSError):
            return self._path(_MISSED).stat().st_size / _BYTES_A_SECOND
        return 0

    def load_overload(self, arguments: Any, context: Any) -> Any:
        context.refresh()
        with suppress(Exception):
            path = self._path(_CODE)
            stored = path.read_bytes()
            checksum, code = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
            if checksum == _checksum(path, arguments, code):
                with suppress(OSError):
                    path.touch()
                return CompileResult._rebuild(context, *pickle.loads(code))
        return None

    def save_overload(self, arguments: Any, result: Any) -> None:
        with suppress(Exception):
            if result.library.has_dynamic_globals:  # addresses that hold in this process only
                return
            path = self._path(_CODE)
            code = serialize.dumps(result._reduce())
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(_checksum(path, arguments, code) + code)
            files = sorted(path.parent.iterdir(), key=lambda file: file.stat().st_mtime)
            for file in files[:-FILES_KEPT]:
                file.unlink()

    def _path(self, suffix: str) -> Path:
        return folder() / (self._name + suffix)


def _checksum(path: Path, arguments: Any, code: bytes) -> bytes:
    return hashlib.sha256(repr([path.name, *map(str, arguments)]).encode() + code).digest()
