"""Words that say what a nearby value is: a secret, or an id, a hash or a name."""

from enum import Enum, auto
from functools import lru_cache

from readback.matching import compiled, word_set
from readback.privacy.redaction.looks import words_of
from readback.privacy.redaction.vocabulary import PASSWORD_WORDS


class Signal(Enum):
    PASSWORD = auto()  # names a password
    KEY = auto()  # names a key, a token or a secret
    SERVICE = auto()  # names something that issues keys
    ACCESS = auto()  # talk of logging in, which a password often follows
    ID = auto()  # says that a long value is an id or a hash


SECRETS = (Signal.PASSWORD, Signal.KEY)

PASSWORD_NAMES = PASSWORD_WORDS | word_set("""
    passwords pw pwd pword psw psk creds credential credentials passe motdepasse clave contra
    contrasenya parola parolam sandi sandinya laluan lozinka geslo parool parole losenord kodeord
    nenosiri zugangsdaten anmeldedaten logindaten identifiants credenciales credenciais credenziali
    inloggegevens parol sifrem sifresi hesla wagwoord pasahitza mima
""")
KEY_NAMES = word_set("""
    key keys apikey appkey passkey authkey accesskey secretkey licensekey token secret secrets
    appsecret license licence bearer hmac salt pepper pat dsn cle clef jeton llave chave chiave
    sleutel nyckel klucz anahtar avain kulcs cheie kunci cipher cipheriv aes fernet secure signing
    signed totp private keychain ak lizenz licencia licenza secreto segredo segreto geheimnis
""")
# Parts of words, for languages that inflect or compound them, or write no spaces.
PASSWORD_STEMS = (
    "contraseñ|passwort|kennwort|wachtwoord|hasł|şifre|lösenord|salasana|jelsz|slaptažod"
    "|parolă|khẩu|парол|пасс|лозинк|учетк|учётк|креды|κωδικ|συνθηματ|סיסמ|مرور|السر|رمز"
    "|گذرواژه|پسورد|پاس|पासवर्ड|পাসওয়ার্ড|கடவுச்சொல்|పాస్|รหัส|პაროლ|գաղտնաբառ|密码|密碼|口令"
    "|凭据|凭证|パスワ|パス(?![ァ-ー])|暗証|合言葉|認証情報|비밀번호|비번|암호|패스워드"
)
KEY_STEMS = (
    "schlüssel|sleutel|nyckel|nøgle|nøkkel|clé|klíč|kľúč|ključ|anahtar|khóa|khoá|ключ|токен"
    "|секрет|лиценз|κλειδ|מפתח|טוקן|مفتاح|توكن|توکن|کلید|कुंजी|टोकन|চাবি|คีย์|โทเค|密钥|秘钥"
    "|密鑰|金鑰|令牌|授权码|激活码|キー|トークン|シークレット|鍵|토큰|시크릿"
    "|키(?:[는가를값]|$)"
)
_ACCESS = word_set("""
    login logins logon log logged sign signin auth authenticate authentication user username account
    admin administrator superuser root sudo ssh sftp ftp rdp vnc vpn wifi wlan ssid smtp imap ldap
    unlock unlocks decrypt encrypt encrypted protected keystore pass connect connection psql mysql
    mongo redis database db router nas prompt prompted asks type enter try tried benutzer zugang
    anmelden einloggen usuario acceso accesso acesso utente utilisateur connexion network guest
    details seed gebruiker akun masuk bcrypt argon make prompts phrase encryption obscure anmeldung
    identifiant identified setuser users accounts register signup opens open cert certificate pfx
    jks zip archive vault wpa set changed reset temporary temp default
""")
_ACCESS_STEMS = (
    "логин|админ|доступ|вход|войти|зайди|пользоват|kullanıcı|giriş|usuário|账号|帳號|账户"
    "|用户|登录|登入|ログイン|ユーザ|アカウント|계정|아이디|로그인|접속"
)
_SERVICES = word_set("""
    ably abuseipdb accuweather adyen ahrefs airbrake airtable akismet algolia alphavantage amadeus
    amap amplitude anthropic apify appsignal asana assemblyai baidu betterstack bigcommerce binance
    bitly braintree braze brevo browserless browserstack bugsnag bunny buildkite calendly chargebee
    circleci clearbit clerk cloudflare cloudinary codacy codecov cohere coinbase coingecko
    coinmarketcap contentful coveralls cronitor crowdin cypress datadog deepgram deepl deepseek
    digitalocean directus dockerhub doppler dropbox dynatrace elevenlabs etherscan exa fastly
    finnhub firecrawl flickr freshdesk gemini geoapify giphy gitea grafana groq healthchecks heroku
    hetzner honeybadger honeycomb hubspot imgur influxdb infura intercom ipinfo jellyfin klaviyo
    kraken langfuse langsmith lastfm launchdarkly linode loggly logtail lokalise mailchimp
    mailerlite mailgun mailjet mailtrap mandrill mapbox maptiler maxmind meilisearch messagebird
    mistral mixpanel mollie namecheap netlify newrelic newsapi nexmo ngrok okta omdb onesignal
    openai opencage openweather openweathermap opsgenie paddle pagerduty paypal paystack percy
    pexels pinata pinecone pingdom pipedrive plaid plex plivo posthog postmark pushover pusher
    qdrant radarr railway rapidapi razorpay recaptcha recurly relic rollbar runpod saucelabs
    scaleway scraperapi sendgrid sendinblue sentry serpapi serper shippo shodan snyk sonar
    sonarcloud sonarqube sonarr sparkpost splunk spotify statuspage strava stripe supabase tavily
    telnyx tmdb todoist toggl tomtom travis trello twilio twitch typesense unsplash upstash
    uptimerobot vercel virustotal vonage vultr wakatime wandb weatherapi weaviate yelp zendesk
    zerossl zoho
""")
_IDS = word_set("""
    id ids uuid uuids guid oid uid sid ulid objectid sha shasum md hash hashes hashed hexdigest
    digest checksum sum crc blake etag fingerprint thumbprint commit commits committed commited rev
    revision revert reverting merkle reverted rebase merge merged cherry bisect git head tree blob
    checkout trace traceparent span correlation invocation idempotency nonce tx txid txn transaction
    docker container image layer gist session sessions transcript resume claude grep rg public
    pubkey primary foreign cache partition integrity hexpm
""")
_ID_STEMS = (
    "коммит|хеш|хэш|идентифик|сесси|哈希|提交|会话|编号|コミット|ハッシュ|セッション|커밋"
    "|해시|세션|prüfsumme"
)

# These explain only the value that comes straight after them: "order X", "on branch X".
THINGS = word_set("""
    account agent app application artifact asset author batch branch bucket build called channel
    checkpoint filesystem class client cluster collection column comment component conversation
    customer database dataset db deployment device dir directory disk doc document domain entity
    entry event field file folder function group host hostname identifier incident instance
    interface invoice issue item job label login machine member message method migration model
    module name named namespace node note object order org organization owner package page parent
    payment pipeline pod post process product profile project queue record ref release repo
    repository req request resource role row run schema server service slug snapshot subscription
    table tag task team template tenant test thread ticket title topic upload user username variable
    version view volume worker workflow workspace zone
""")
# So do these, as no one hands a secret over with them.
PLACES = word_set("in at on of for from by since into onto between than about see vs")

_BY_WORD = {
    word: signal
    for signal, words in (
        (Signal.ACCESS, _ACCESS),
        (Signal.SERVICE, _SERVICES),
        (Signal.ID, _IDS),
        (Signal.KEY, KEY_NAMES),
        (Signal.PASSWORD, PASSWORD_NAMES),
    )
    for word in words
}
_BY_STEM = (
    (Signal.PASSWORD, PASSWORD_STEMS),
    (Signal.KEY, KEY_STEMS),
    (Signal.ID, _ID_STEMS),
    (Signal.ACCESS, _ACCESS_STEMS),
)
_ENDINGS = (
    (Signal.PASSWORD, ("password", "passwd", "passwort", "kennwort", "wachtwoord")),
    (Signal.KEY, ("token", "secret", "apikey", "sleutel", "nyckel", "schluessel")),
    (Signal.ID, ("hash", "sum", "uuid")),
)
_BEGINNINGS = (
    (Signal.PASSWORD, ("salasana", "parol", "sifre", "passord", "adgangskode", "lozink", "senha")),
    (Signal.KEY, ("nyckel", "kunci", "anahtar", "klucz", "kulcs", "tokenul", "avaim")),
    # A library may be named after its service, as `algoliasearch` is.
    (Signal.SERVICE, tuple(name for name in _SERVICES if len(name) >= 7)),
)
# A word of a Latin alphabet, or a run of any other script.
_RUN = r"[A-Za-z\xc0-\u024f\u1e00-\u1eff]+|[^\x00-\u024f\u2000-\u2bff]+"


def words_in(text: str) -> list[str]:
    """The words of a text in any script, in lower case."""
    # A host's name says nothing about the rest of its line.
    text = text.replace("//git.", "//")
    words = []
    for run in compiled(_RUN).findall(text):
        # `apiKey` is two words, but `SendGrid` is one.
        if run[1:].islower() or not run.isascii() or run.lower() in _BY_WORD:
            words.append(run.lower())
        else:
            words += words_of(run)
    return words


@lru_cache(maxsize=4096)
def signal_of(word: str) -> Signal | None:
    if word.isascii():
        by_ending = (signal for signal, endings in _ENDINGS if word.endswith(endings))
        by_beginning = (signal for signal, starts in _BEGINNINGS if word.startswith(starts))
        return _BY_WORD.get(word) or next(by_ending, None) or next(by_beginning, None)
    return next((signal for signal, stems in _BY_STEM if compiled(stems).search(word)), None)
