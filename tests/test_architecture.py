"""The rules of the house that imports alone cannot show. `.importlinter` holds the others."""

import ast
import re
from collections import Counter
from pathlib import Path

import pytest

import readback

PACKAGE = Path(readback.__file__).parent
TREES = {
    path.relative_to(PACKAGE): ast.parse(path.read_text(encoding="utf-8"))
    for path in PACKAGE.rglob("*.py")
}


def strings_in(tree):
    """All but docstrings."""
    said = {id(node.value) for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    constants = (n for n in ast.walk(tree) if isinstance(n, ast.Constant) and id(n) not in said)
    return [node.value for node in constants if isinstance(node.value, str)]


def repeated(names):
    return [name for name, times in Counter(names).items() if times > 1]


@pytest.mark.parametrize(
    ("pattern", "homes"),
    [
        (
            r"\b(?:FROM|INTO|UPDATE|JOIN) (?:events|sessions|shown|files)\b|NOT rewound",
            {"index", "history"},
        ),
        (r"^(?:Bash|Edit|Write|Agent|Task|ExitPlanMode|AskUserQuestion)$", {"transcripts"}),
        (r"claude --resume|^projects/|history\.jsonl|^toolu_$", {"transcripts"}),
        (r"^readback\.\w+\.", set()),
    ],
    ids=["SQL", "tool names", "the client's paths", "modules named in strings"],
)
def test_knowledge_stays_in_its_package(pattern, homes):
    holders = {
        path.parts[0]
        for path, tree in TREES.items()
        for text in strings_in(tree)
        if re.search(pattern, text)
    }
    assert holders == homes


def test_no_two_modules_share_a_name():
    assert repeated(path.stem for path in TREES if path.stem != "__init__") == []


def test_no_two_public_classes_share_a_name():
    classes = (n for tree in TREES.values() for n in tree.body if isinstance(n, ast.ClassDef))
    assert repeated(node.name for node in classes if not node.name.startswith("_")) == []
