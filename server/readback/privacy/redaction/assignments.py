"""Secrets that follow their name: in settings, code, markup and flags."""

from collections.abc import Iterator

from readback.matching import compiled
from readback.privacy.redaction.looks import looks_like_password, stands_out
from readback.privacy.redaction.rule import (
    LINE_END,
    NEXT_LINE,
    QUOTE,
    QUOTED,
    VALUE,
    Match,
    Picker,
    Rule,
    Span,
    hex_noise,
    noise,
    where,
)
from readback.privacy.redaction.secret_names import Expect, expectation, mentions_secret
from readback.privacy.redaction.values import (
    Value,
    is_expression,
    is_plain_password,
    is_variable,
    secret_in,
    unless_stand_in,
    value_of,
)

# The cue is one word of the name, whose earlier words lie behind it.
_NAME = r"(?<=(?P<head>[\w.-]{0,64}+))(?P<tail>[\w.-]{1,96}+)"
_TYPE = r"(?:[ ]?:[ ]?&?[A-Za-z][\w.\[\]|' ]{1,32}?|[ ]string|\[\d{0,4}\])"
_LINK = (
    r"(?P<link>[ \t]{0,32}+(?::=|=>|%3D|[?|]{0,2}=(?![=~])|:(?![:=]))(?:(?:\*\*|</\w{1,6}>)(?!\S))?"
    r"[ \t]{0,32}+)"
    # A long value is moved to the next line.
    rf"(?:(?<==[ ]?)(?:\\{NEXT_LINE}|{NEXT_LINE}(?={QUOTE}\w)))?"
)
# Calls that only wrap a literal.
_WRAPPER = (
    r"(?:new[ ])?(?:Secret\w*|String(?:::from)?|Some|Field|useState|ref|\[\]byte|Buffer\.from)"
    r"\((?:default=)?"
)
_SPACE = rf"(?:{NEXT_LINE}|[ \t]{{0,8}}+)"
# "API key" and "access token" are names written as two words.
_QUALIFIER = r"(?i)\b(?:api|access|secret|private|master|license|next|per) $"
_CODE_IN_SETTING = r"[A-Za-z_]{2,}(?:\.[A-Za-z_.]+(?:[(\[]|$)|\((?:\W|$))"
_HAS_A_PASS = r"(?i)\b(?:(?:user(?:name)?|login|email)\b|(?:root|admin|db|wifi|sudo|ssh) $)"
_IN_SETTINGS = r"""(?:[;?&,"']|-\w )$"""
_ABOUT_PASSWORD = r"(?i)^\w*password(?:s\b|_?hash\()"
_LIKE_CODE = (
    r"(?:(?<=set )|(?<=[-_])|(?<=\w\.)|(?!PASS |OAuth)[A-Z]{2}|[a-z]++[A-Z_]"
    r"|require|master|root|bind)"
)
_SWITCHES = ("yes", "no", "on", "off", "value")


def _expectation(match: Match) -> Expect | None:
    name = match["head"] + match["tail"]
    before = match.string[max(0, match.start("head") - 64) : match.start("head")]
    if name == "--pass" or (
        name.lower() == "pass" and match.string.startswith((' = "', " = '"), match.end("tail"))
    ):
        return Expect.PASSWORD
    if name.lower() == "pass" and compiled(_HAS_A_PASS).search(before):
        return Expect.PASSWORD
    # A test's verdict, or the end of a path or branch, may also have a colon after it.
    is_label = name == "PASS" or (name.islower() and "pass" not in name and before.endswith("/"))
    if is_label and match.string.startswith(": ", match.end("tail")):
        return None
    qualifier = compiled(_QUALIFIER).search(before)
    return expectation(qualifier[0] + name if qualifier else name)


def _literal(match: Match) -> Iterator[Span]:
    if expect := _expectation(match):
        yield from secret_in(value_of(match), expect)


def _assigned(match: Match) -> Iterator[Span]:
    expect, value = _expectation(match), value_of(match)
    # A database reports a clash as `Key (id)=(value)`.
    if expect is None or match.string.startswith(")=(", value.start - 2):
        return
    name, link = match["head"] + match["tail"], match["link"]
    is_flag, name = name.startswith(("--", "-D")), name.lstrip("-")
    before = match.string[max(0, match.start("head") - 4) : match.start("head")]
    # In the environment, a flag, a URL or a connection string, a bare word is never a variable.
    is_setting = link == "=" and (
        name.isupper() or is_flag or compiled(_IN_SETTINGS).search(before)
    )
    if is_setting and not compiled(_CODE_IN_SETTING).match(value.text):
        is_word = value.text.replace("-", "").isalpha() and value.text.lower() not in _SWITCHES
        if is_word and value.text.lower() not in ("my", "i"):
            value = value._replace(quoted=True)
    elif not value.quoted and (is_expression(value) or is_variable(value, name, link)):
        return
    yield from secret_in(value, expect)


def _nearby(match: Match) -> Iterator[Span]:
    """Any literal that code hands to a password's name, and else one that looks like a password."""
    if _expectation(match) is not Expect.PASSWORD and not compiled(_ABOUT_PASSWORD).search(
        match[0]
    ):
        return
    for start, end in match.spans("secret"):
        value = Value(match.string, start, end, quoted=True)
        if is_plain_password(value) if match["handed"] else stands_out(value.text):
            yield start, end


def _argument(match: Match) -> Iterator[Span]:
    """Parsers make and compare tokens all the time, so there a plain word is not enough."""
    expect = _expectation(match)
    value = value_of(match)
    if expect in (Expect.PASSWORD, Expect.SECRET) and not compiled(r"\W+(?:not )?in ").match(
        value.after
    ):
        is_sure = expect is Expect.PASSWORD or match["fallback"]
        yield from secret_in(value, expect if is_sure else Expect.MIXED)


def _spoken(match: Match) -> Iterator[Span]:
    value = value_of(match)
    is_quoted = value.quoted and not match["quote"].endswith("`")
    is_code = not is_quoted and (is_expression(value) or is_variable(value))
    if not is_code and (expect := _expectation(match)):
        yield from secret_in(value._replace(quoted=is_quoted), expect)


def _is_salt(text: str) -> bool:
    changes = compiled(r"[a-z][A-Z\d]|[A-Z]\d|\d[A-Za-z]|[A-Z]{2}[a-z]").findall(text)
    return len(changes) >= 4 and text.count(" ") < 6


def _named(gate: str, pattern: str, hides: str, keeps: str, pick: Picker = _literal) -> Rule:
    """A rule whose gate opens on what follows the name."""
    return Rule("secret", mentions_secret, pattern, hides, keeps, rf"[\w.-]{{1,96}}+{gate}", pick)


def _spaced(gate: str, pattern: str, hides: str, keeps: str, pick: Picker = _literal) -> Rule:
    """A rule for a name with only a space after it, which must not be any word of a sentence."""
    rule = _named(gate, pattern, hides, keeps, pick)
    return rule._replace(gate=_LIKE_CODE + rule.gate)


RULES = (
    _named(
        r"""(?<!- PASS)[\\"'`*\]]{0,5}+(?:[ \t]{0,32}+(?:\??=|:(?!\**[\r\n]))| [?|]{2}="""
        r"""| string|\[| [(\[][\w *]{1,24}+[)\]]\**[:=]|%3D)""",
        rf"{_NAME}(?:{QUOTE}\]?|(?<=\w\[\w{{1,32}})\](?==)"
        rf"|\*|[ ][(\[][\w *]{{1,24}}[)\]])?\*{{0,2}}"
        rf"(?:{_TYPE}(?=[ ]?=[ ]?{QUOTE}))?{_LINK}"
        rf"(?:{_WRAPPER}(?={QUOTE})|(?:&|!!)\w+[ ]|(?<=;\w{{1,16}}=)\{{(?=[^\s;]+\}};))?{VALUE}",
        hides='DB_PASSWORD=«hunter2» {"apiKey": "«abc»"} **Password:** `«open sesame»`',
        keeps="password = get_password(); max_tokens=4096; token: str; SECRET=$OTHER",
        pick=_assigned,
    ),
    _named(
        r"""[\\"'*]{0,4}+:[ *|>-]{0,4}+[\r\n\v]\s*+(?:[\d→]*+\s*+[+>-]? *+)\S{1,4096}+(?! \w)""",
        rf"(?<!\b(?:if|elif|while|for|class|def|case|except)[ ][^\n\v]{{0,99}}|->[ ]\w{{0,32}})"
        rf"{_NAME}(?:{QUOTE}|\*\*)?:(?:\*\*|[ ][|>]-?)?(?:{NEXT_LINE}(?:```\w*)?){{1,3}}"
        rf"(?:-[ ])?(?![\w.-]{{1,64}}:){VALUE}(?<![(:{{,]){LINE_END}",
        hides="password: >-\n  «hunter2»\n",
        keeps="password:\n  type: string\nif not token:\n    return\n",
        pick=lambda match: () if is_expression(value_of(match)) else _literal(match),
    ),
    _named(
        r"""(?:[\\"',\s+\d→-]{1,48}+(?i:value|content|default|ParameterValue)\b|\\?" \{)""",
        rf"{_NAME}(?:{QUOTE})?"
        rf"(?:,|[ ]\{{(?:{NEXT_LINE}(?:type|desc|sens)[^\r\n\v]{{1,99}}+){{0,3}})?"
        rf"{_SPACE}(?:{QUOTE})?(?i:value|content(?==)|default|ParameterValue)(?:{QUOTE})?"
        rf"[ ]{{0,12}}[:=][ ]?{VALUE}",
        hides='- name: DB_PASSWORD\n  value: «hunter2»\n<add key="ApiKey" value="«abc123»"/>',
        keeps="- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef: {}",
    ),
    _named(
        r"""(?:\\?"?>(?!<\w)|:?</[kt]| [\w:]{1,24}=\\?")""",
        rf"""{_NAME}(?:(?<=<[\w:.-]{{1,96}})(?:[ ][\w:]++=\\?"[^"<>]{{0,200}}")*+>"""
        rf"""|(?<=(?:name|key)=\\?"[\w.-]{{1,96}})\\?">|"""
        rf":?</(?:key|t[dh])>{_SPACE}<(?:string|td)>){_SPACE}"
        rf"(?P<quote>(?:<!\[CDATA\[)?)(?P<secret>[^<\r\n\v]{{1,4096}}?)(?:\]\]>)?{_SPACE}</",
        hides="<db:password>«hunter2»</db:password><key>Token</key><string>«abc123»</string>",
        keeps="<password>${env.PASSWORD}</password> <label>Password</label>",
        pick=lambda match: _literal(match) if " " not in match["secret"] else (),
    ),
    _named(
        r"""\\{0,3}["']\]?(?:,|\))""",
        rf"(?<=(?i:env|environ\.get|define|set|put|fill|type|header|property|default|fetch|item"
        rf"|variable|add|cy\.get|ByLabel|locator)[ ]?\([ ]?{QUOTE}[^\s()]{{0,64}}){_NAME}"
        rf"{QUOTE}(?:\]{QUOTE})?(?:,[ ]?(?:default=)?|\)\.(?:fill|type|send_?[kK]eys)\(){QUOTED}",
        hides="define('DB_PASSWORD', '«hunter2»'); os.getenv('API_KEY', '«abc123»')",
        keeps="fields = ('password', 'email'); os.getenv('API_KEY', '')",
    ),
    _named(
        r"""(?:\(|[\\"')\]]{0,4}+ (?:\|\||\?\?|or|[=!]==?) )\\{0,3}["']""",
        rf"{_NAME}(?:(?<!(?i:get|has|read|load|find|fetch|delete|remove)\w{{1,64}})\("
        rf"|(?:{QUOTE}[)\]])?[ ](?:(?P<fallback>\|\||\?\?|or)|[=!]==?)[ ]){QUOTED}",
        hides="ds.setPassword('«hunter2»'); process.env.JWT_SECRET || '«dev-secret»'",
        keeps="getSecret('prod/db'); token == 'lambda'",
        pick=_argument,
    ),
    _named(
        r"""(?:(?<=ord)|(?<=ords)|(?<=hash))(?:[(,]|[\\"'\])]{1,5}+[,.]| = \[)[^\n"']{0,32}+["']""",
        rf"{_NAME}(?:(?P<handed>(?<=(?:--|\.get\({QUOTE})[\w-]{{1,64}}){QUOTE},[ ]?"
        rf"""|[\\"'\])]{{1,5}}+(?:\.(?:fill|type|send_?[kK]eys|toBe|toEqual)\(|,[ ]with:[ ])"""
        r"|(?<=(?i:hash|passwords))(?:\(|[ ]=[ ]\[)|,[ ]\w+\][ ]=[ ]useState\()"
        rf"""|[\\"'\])]{{0,5}}+[^\r\n\v"'`;]{{1,32}}?){QUOTED}(?:,[ ]{QUOTED})*+""",
        hides="run(['mysql', '--password', '«swordfish»']); check(t.password).is('«S3cret!»')",
        keeps="fields = ['password', 'email']; t('password', 'Password')",
        pick=_nearby,
    ),
    _named(
        r":[-=]",
        rf"(?<=\$\{{\w{{0,64}}){_NAME}(?P<quote>:[-=])(?P<secret>[^}}\s]{{1,256}})\}}",
        hides="${DB_PASSWORD:-«hunter2»}",
        keeps="${DB_PASSWORD:-$FALLBACK}",
    ),
    _spaced(
        r"`? (?:is|to|should be) ",
        rf"(?=[A-Z]{{2}}|\w++[_.]|[a-z]++[A-Z]|(?<=\w[_.])){_NAME}`?[ ]"
        rf"(?:is|should[ ]be|(?<=(?i:set|change|update)[ ]`?[\w.]{{1,96}}`?[ ])to)"
        rf"(?:[ ]set[ ]to|[ ]now)?[ ]{VALUE}",
        hides="set DB_PASSWORD to «hunter2», and `apiKey` is `«abc123»`",
        keeps="DB_PASSWORD is required, so rename API_KEY to SERVICE_KEY",
        pick=_spoken,
    ),
    _spaced(
        r" (?![-:=|{}(\s]|(?:is|to|in|of|for|and|or|the|with|from) )",
        rf"(?<=(?:(?<![\w-])--|(?<=\S[ ])-"
        rf"|\b(?:ENV|ARG|setx?|setenv|set[ ]-[gxU]{{1,3}}|define)[ ](?=[A-Z]{{2}})"
        rf"|\b(?:config|configure|conf|variables|defaults)[ ](?:set|--global)[ ]\S{{0,64}}?)"
        rf"[\w.]{{0,32}}(?:-\w{{1,32}}){{0,4}}-?)(?<!-no-[\w-]{{0,64}})"
        rf"{_NAME}[ ](?!-|pass:|env:|file:){VALUE}",
        hides="deploy --db-password «hunter2» -v; aws configure set aws_secret_access_key «abc123»",
        keeps="docker login --password-stdin example.com; the --token flag is optional",
    ),
    _spaced(
        r"(?<=[a-z])[ \t]{1,16}+[^\s:=*{}][^\s:=]{0,255}+(?![^\r\n\v\"])",
        rf"(?<=(?:\A|[\n\v]|(?i:config[ ]set))[ \t\d→+-]{{0,24}}[a-z_-]{{0,32}}){_NAME}"
        rf"(?<=[a-z](?:[_-](?:password|pass|token|secret)|Password)"
        r"|requirepass|masterauth|rootpw|bindpw)"
        rf"[ \t]{{1,16}}+(?![(=:*&\[]){VALUE}(?<![(:{{,]);?{LINE_END}",
        hides="port 6379\nrequirepass «foobar»\n",
        keeps="access_token string\n",
    ),
    Rule(
        "secret",
        "salt key",
        # A generated salt may hold any sign, so that parts of it read as a template or a sentence.
        rf"(?<=\(\s?{QUOTE}[A-Z_]{{1,32}}_)(?:SALT|KEY){QUOTE},[ ]*+"
        r"'(?P<secret>[^'\r\n\v]{32,128}+)'",
        hides=f"define('AUTH_SALT', '«{noise(16)} ${{|;{noise(16)}»');",
        keeps="define('AUTH_SALT', 'put your own unique phrase here, please');",
        gate=r"""(?<=_)(?:SALT|KEY)['"], *'""",
        pick=where(_is_salt),
    ),
    Rule(
        "password",
        "httpbasicauth httpdigestauth basicauth setbasicauth auth login authenticate signin"
        " networkcredential usernamepasswordcredentials passwordauthentication getconnection"
        " plainauth signinwithemailandpassword",
        rf"""(?<!\w_)[A-Za-z]++(?:[ ]?=[ ]?)?\("""
        rf"""(?:(?:{QUOTE}[^"'\r\n]{{0,200}}{QUOTE}|[\w.]{{1,48}}),[ ]?){{1,2}}?"""
        rf"{QUOTED}(?=\)|\.toCharArray)",
        hides="requests.get(url, auth=('bob', '«hunter2»'))",
        keeps="smtp.login(user, password)",
        gate=r"\w{1,32}(?: ?= ?)?\(",
        pick=unless_stand_in,
    ),
    Rule(
        "password",
        "connect pdo mysqli user superuser wifi createuser adduser register signup",
        rf"(?:(?<=(?:create|add)_)|(?!user))\w++(?:\.begin)?\("
        rf"(?:{QUOTE}[^\"'\r\n]{{1,200}}{QUOTE},[ ]?){{1,2}}{QUOTED}",
        hides="mysqli_connect('db', 'root', '«hunter2»', 'shop'); create_user('bob', '«S3cret!»')",
        keeps="connect('signal', 'slot', 'queued'); create_user('bob', 'bob@example.com')",
        gate=r"""\w++(?:\.begin)?\(\\?["']""",
        pick=where(looks_like_password),
    ),
    Rule(
        "password",
        "bcrypt argon2 hashpw checkpw",
        rf"\w++(?:\.(?:hash|compare)(?:Sync)?)?\({QUOTED}",
        hides="bcrypt.hash('«hunter2»', 10)",
        keeps="bcrypt.hash(password, 10)",
        gate=r"[\w.]{1,24}\(",
        pick=unless_stand_in,
    ),
    Rule(
        "password",
        "identified password",
        r"(?:(?:(?=IDENT)|(?<=(?i:user|grant)[^;]{1,200}))"
        r"(?i:identified[ ](?:with[ ]\w{1,32}[ ])?(?:by|as)[ ](?:password[ ])?)"
        r"|(?<=(?i:\b(?:user|role|login)\b[^;]{1,120}))(?i:password)[ ]"
        r"|(?i:password[ ]for[ ])\S{1,80}[ ]?=[ ]?(?i:password\()?)"
        rf"(?:(?!`){QUOTED}|(?<=IDENTIFIED[ ]BY[ ]){VALUE})",
        hides="CREATE USER a IDENTIFIED BY '«hunter2»'; ALTER ROLE b WITH PASSWORD '«swordfish»'",
        keeps="each row is identified by its id; ALTER ROLE b PASSWORD '${PW}'",
        gate=r"""(?i)\w+ (?:(?:by|as) \\?['"]|(?-i:BY)|by pass|with |for |\\?['"])""",
        pick=unless_stand_in,
    ),
    Rule(
        "password",
        "password",
        rf"(?<=\b(?:machine[ ]\S{{1,128}}|default)(?:{_SPACE}login[ ]\S{{1,128}}){_SPACE}"
        rf"|\bmachine[ ]\S+\.\w+{_SPACE})password[ \t]+{VALUE}",
        hides="machine example.com\n  login bob\n  password «swordfish»\n",
        keeps="the default password policy",
        gate=r"password[ \t]++\S++(?! [a-z]++ [a-z]++ )",
        pick=unless_stand_in,
    ),
    Rule(
        "password",
        "5432 5433 6432 6543",
        r"(?<=(?<![\w.:/-])[\w.*-]{1,128}:)\d{4}:[\w*-]{1,64}:[\w*.-]{1,64}:(?P<secret>[^\s\"']+)",
        hides="db.internal:5432:app:bob:«hunter2»",
        keeps="ssh -L 5432:db.internal:5432 bastion",
        gate=r"\d{4}:[\w*]",
        pick=unless_stand_in,
    ),
    Rule(
        "secret",
        "secret",
        rf"(?<=kind:[ ])Secret(?s:.){{1,800}}?\b(?:stringData|data):"
        rf"(?:{NEXT_LINE}(?!type:|kind:|apiVersion:)[\w.-]{{1,128}}:[ ]{VALUE})++",
        hides=f"kind: Secret\nmetadata:\n  name: db\ndata:\n  url: «{hex_noise(12)}»\ntype: Opaque",
        keeps="kind: ConfigMap\ndata:\n  level: debug",
        gate=r"Secret[\r\n\v]",
        pick=unless_stand_in,
    ),
)
