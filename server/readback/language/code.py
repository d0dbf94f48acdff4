"""The names that a piece of source code defines."""

from .patterns import lazy, word_set

_MAX_NAMES = 20

# It starts with a literal line break, which the engine finds far faster than it tries `^`.
_DEFINITION = lazy(
    r"""\n [ \t]*+ (?=[a-z])
    (?: (?: export | default | declare | pub (?:\(\w+\))? | public | private | protected | internal
          | static | final | abstract | sealed | async | unsafe | data | open | override | suspend
        ) [ ] ){0,4}+
    (?: (?: def[pm]?\w{0,6} | class | function\*? | fn | fun | interface | struct | enum | trait )
        [ ] (?: self\. )? (?P<keyword> [A-Za-z_][\w.]*+ )
      | func [ ] (?: \( [^()\n]*+ \) [ ] )? (?P<go> \w++ )
      | type [ ] (?P<type> \w++ )
    )"""
)
_NOT_NAMES = word_set("if for while switch the a an of is")


def defined_names(source: str) -> list[str]:
    """Return the names of up to 20 functions, classes and types that `source` defines."""
    names = dict.fromkeys(map("".join, _DEFINITION().findall("\n" + source)))
    return [name for name in names if name not in _NOT_NAMES][:_MAX_NAMES]
