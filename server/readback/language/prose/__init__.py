"""What a prompt or a reply amounts to."""

from .gists import gist
from .prompts import is_correction, is_substantial
from .questions import closing_question

__all__ = ["closing_question", "gist", "is_correction", "is_substantial"]
