"""What a shell command line does, judged from its text alone."""

from .checks import check_of, covers, is_build_or_test, steps_of
from .effects import changes_state, makes_commits, only_runs_readback, runs_readback
from .removed import Removal, removals
from .written import without_written_text

__all__ = [
    "Removal",
    "changes_state",
    "check_of",
    "covers",
    "is_build_or_test",
    "makes_commits",
    "only_runs_readback",
    "removals",
    "runs_readback",
    "steps_of",
    "without_written_text",
]
