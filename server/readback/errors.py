"""Deliberate errors. Each message names its cause and a next step."""


class ReadbackError(Exception):
    """A refusal or a failure that the person can act on."""

    exit_status = 1


class UsageError(ReadbackError):
    """The question was put in a form that readback does not take."""

    exit_status = 2


class NotFoundError(ReadbackError):
    """The question names a session, project, file or operation that is not in the history."""
