"""Where was it said or done, and when did we decide."""

from readback.answers.search.results import answer

__all__ = ["answer"]
