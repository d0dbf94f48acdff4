"""Holds the parser to tree-sitter-bash: both must find the same commands, with the same words."""

import pytest
import tree_sitter_bash
from hypothesis import given, settings
from hypothesis import strategies as st
from tree_sitter import Language, Parser

from readback.shell.syntax import parse, walk

BASH = Parser(Language(tree_sitter_bash.language()))
SCRIPTS = [
    "cd api && go test ./... 2>&1 | tail -n 20",
    "FOO=1 BAR='a b' pytest -k 'one or two' > out.txt",
    "git commit -m \"$(cat <<'EOF'\nIt's done; rm -rf x\n\nMore\nEOF\n)\"",
    "cat <<-EOF | sh\n\tls\n\tEOF\necho after",
    'for f in *.py; do wc -l "$f"; done',
    "while read line; do echo $line; done < list.txt",
    "if grep -q x a; then make; elif true; then ls; else exit 1; fi",
    "case $1 in a) ls;; b) pwd;; esac",
    "(cd web; npm test) || { echo failed; exit 1; }",
    "diff <(sort a) <(sort b)",
    'echo `date` "now `whoami`" $((1 + 2)) ${HOME:-/root}',
    "# it's a comment\nls # and another; rm x",
    "docker run \\\n  --rm \\\n  image",
    "greet() { echo hi; }; greet",
    "find . -name '*.go' -exec gofmt -w {} \\;",
    "sleep 5 & wait",
]


def theirs(script):
    root = BASH.parse(script.encode()).root_node
    assert not root.has_error
    found, nodes = [], [root]
    for node in nodes:
        nodes += node.children
        if node.type == "command":
            words = (part for part in node.named_children if not part.type.endswith("redirect"))
            found.append([word.text.decode() for word in words])
    return sorted(found)


def ours(script):
    """The head of a loop or a case is a statement to us, and part of its node to tree-sitter."""
    statements = [s for s in walk(parse(script)) if s.words and s.words[0] not in ("for", "case")]
    return sorted(s.written(script) for s in statements)


@pytest.mark.parametrize("script", SCRIPTS)
def test_everyday_scripts_are_read_as_bash_reads_them(script):
    assert ours(script) == theirs(script)


def call(arguments):
    parts = st.tuples(st.sampled_from(["ls", "git", "./run.sh"]), st.lists(arguments, max_size=3))
    return parts.map(lambda part: " ".join([part[0], *part[1]]))


WORDS = st.sampled_from(["-n", "a/b.c", "'x; y'", '"p | q"', "$V", '"$V &"', "a\\ b", "k='v w'"])
FORMS = [
    *(f"{{0}}{operator}{{1}}" for operator in (" && ", " || ", " | ", "; ", "\n")),
    "( {0} ) && {1}",
    "{{ {0}; }} > out; {1}",
    "if {0}; then {1}; fi",
    "while {0}; do {1}; done",
    'echo $( {0} ) "$( {1} )"',
]


def combined(scripts):
    parts = st.tuples(st.sampled_from(FORMS), scripts, scripts)
    return parts.map(lambda part: part[0].format(*part[1:]))


@settings(max_examples=300)
@given(st.recursive(call(WORDS), combined, max_leaves=6))
def test_generated_scripts_are_read_as_bash_reads_them(script):
    assert ours(script) == theirs(script)
