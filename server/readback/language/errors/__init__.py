"""Errors in a command's output: which lines report one, and what identifies it."""

from readback.language.errors.identity import error_words
from readback.language.errors.picking import error_lines, is_error_line
from readback.language.errors.verdicts import hides_failure, hides_outcome

__all__ = ["error_lines", "error_words", "hides_failure", "hides_outcome", "is_error_line"]
