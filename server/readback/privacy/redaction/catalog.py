"""Every rule, in order of precedence: the more a rule knows about a value, the earlier it is."""

from readback.privacy.redaction import tokens
from readback.privacy.redaction.rule import Rule

RULES: tuple[Rule, ...] = (*tokens.RULES,)
PERSONAL_RULES: tuple[Rule, ...] = ()
