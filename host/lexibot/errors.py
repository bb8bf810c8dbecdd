"""Failures that are reported as a message, never as a traceback."""


class LexibotError(Exception):
    """The work could not be finished. The message names the cause and the next step."""

    exit_status = 1


class BadInput(LexibotError, ValueError):
    """A setting or a file cannot be used as given."""

    exit_status = 2


class Mismatch(LexibotError):
    """A log holds something that its settings and seed do not lead to."""


class Notice(UserWarning):
    """The work goes on, but may not give what was hoped for."""
