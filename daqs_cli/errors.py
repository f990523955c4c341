"""The one error that users see."""


class DaqsError(Exception):
    """Bad input. The message names the file, the place, the cause and the next step."""
