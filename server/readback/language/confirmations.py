"""Whether the person says that a change worked.

A short reply may as well be a new request, so this alone rests on wording. In doubt it says no.
"""

from readback.language.asks import says_it_persists, word_count
from readback.matching import any_of, lazy

_READ_LIMIT = 300
_CLAUSES = 3
_CLAUSE_END = lazy(r"[.,;:!\n。，！、]+ | [ ][-—–][ ]")
_PADDING = any_of(
    r"ok(?:ay)?|yes|yep|yeah|great|nice|cool|perfect(?:ly)?|thanks|all|now|again|fine|well|indeed",
    r"it|that|this|everything|they|is|are|(?:it|that)'?s|seems? to(?: be| have)?|you|finally",
    r"ja|das|es|hat|jetzt|wieder|danke|oui|ça|ca|c'est|maintenant|merci|s[ií]|ya|eso|ahora|gracias",
    r"sim|agora|obrigad[oa]|ora|adesso|grazie|да|теперь|вс[её]|это|спасибо|teraz|już|şimdi|nu|het",
)
_WORKS = any_of(
    r"work(?:s|ed|ing)|(?<=to )work|fixed|solved|resolved|did (?:it|the trick)",
    r"(?:the )?(?:error|bug|problem|issue)(?: is|'s) (?:gone|fixed|solved|resolved)",
    r"(?:the )?(?:tests?|ci|build|checks?) (?:is |are )?(?:pass(?:es|ed|ing)?|green)",
    r"funktioniert|klappt|geklappt|läuft|behoben|marche|fonctionne|résolu|corrigé",
    r"funciona|funcion[óo]u?|arreglado|solucionado|resuelto|resolvido|deu certo|funziona|risolto",
    r"(?:за|с)?работа(?:ет|ло)|помогло|працює|działa|çalışıyor|çalıştı|düzeldi|werkt|fungerar",
)
_SPACED = lazy(rf"(?: {_PADDING} [ ] )* {_WORKS} (?: [ ] {_PADDING} )* \W*")
_UNSPACED = lazy(
    r"""(?: 现在 | 已经 | 问题 | これで | 이제[ ]? | 잘[ ]? )*
        (?: 好了 | 可以了 | 解决了 | 修好了 | 正常了 | 成功了
          | (?: 動き | 直り | 解決し ) ました | 動いた | 直った
          | (?: 됩니다 | 돼요 | 되네요 | 해결됐 | 해결되었 | 작동합니다 ) \w* ) \W*"""
)
_RESERVATION = lazy(
    r"""[?？] | 但 | 不过 | でも | けど | 하지만
      | \b (?: but | except | however | only | though | aber | mais | pero | mas | ma | но ) \b"""
)


def confirms(prompt: str) -> bool:
    said = prompt[:_READ_LIMIT].lower().replace("’", "'")
    if _RESERVATION().search(said) or says_it_persists(said):
        return False
    for clause in map(str.strip, _CLAUSE_END().split(said)[:_CLAUSES]):
        if _SPACED().fullmatch(clause) or _UNSPACED().fullmatch(clause):
            return True
        if word_count(clause) > 3:
            break  # What follows is about this clause.
    return False
