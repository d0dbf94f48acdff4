"""Errors in a command's output: which lines report one, and what identifies it."""

from .hidden import hides_failure, hides_outcome
from .identity import error_words
from .lines import error_lines, is_error_line

__all__ = ["error_lines", "error_words", "hides_failure", "hides_outcome", "is_error_line"]
