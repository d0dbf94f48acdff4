"""What work took: time and tokens."""

from msgspec import Struct

LONGEST_PAUSE = 300_000
"""A pause of more milliseconds than this is not active time."""
QUARTER_HOUR = 900_000
"""In every time zone, a day begins on one."""


class Stretch(Struct, array_like=True, gc=False):
    """Time without a long pause, on one branch and with one model."""

    start: int
    end: int
    branch: str = ""
    model: str = ""


class Spending(Struct, array_like=True, gc=False):
    """The tokens of one response of a model."""

    key: int
    """The same in every row and every copy of the response."""
    time: int
    branch: str
    model: str
    input: int
    output: int
    cache_read: int
    cache_write: int

    def take_in(self, other: "Spending") -> None:
        """Each row of a response repeats its counts, as far as they were known by then."""
        self.input, self.output = max(self.input, other.input), max(self.output, other.output)
        self.cache_read = max(self.cache_read, other.cache_read)
        self.cache_write = max(self.cache_write, other.cache_write)
