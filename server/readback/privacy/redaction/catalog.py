"""Every rule, in order of precedence: the more a rule knows about a value, the earlier it is."""

from readback.privacy.redaction import (
    assignments,
    commands,
    entropy,
    keys,
    personal,
    prose,
    tables,
    tokens,
    web,
)

RULES = (
    *tokens.RULES,
    *keys.RULES,
    *web.RULES,
    *commands.RULES,
    *assignments.RULES,
    *tables.RULES,
    *prose.RULES,
    *entropy.RULES,
    *personal.CARD_RULES,
)
RULES_WITH_PII = (*RULES, *personal.PII_RULES)
