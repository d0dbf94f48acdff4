"""Generated secrets in the places where people put them, for measuring recall.

The forms are model-written, apart from the rules' own samples. `§` stands for the secret.
"""

import base64
import json
import random
import string
import uuid
from typing import NamedTuple

ALNUM = string.ascii_letters + string.digits
URLSAFE = ALNUM + "-_"
UPPER = string.ascii_uppercase + string.digits
HEX = "0123456789abcdef"
WORDS = ("swordfish", "sunshine", "letmein", "dragon", "monkey", "qwerty", "changeme", "pineapple")
SEED_WORDS = ("ripple", "canyon", "velvet", "orbit", "lunar", "fabric", "gospel", "hazard", "zebra")

# A prefix, then the alphabet and length of the rest.
TOKENS = {
    "aws": ("AKIA", UPPER, 16),
    "aws session": ("ASIA", UPPER, 16),
    "aws secret": ("", ALNUM + "+/", 40),
    "github": ("ghp_", ALNUM, 36),
    "github app": ("ghs_", ALNUM, 36),
    "github fine-grained": ("github_pat_", ALNUM + "_", 82),
    "gitlab": ("glpat-", URLSAFE, 20),
    "openai": ("sk-", ALNUM, 48),
    "openai project": ("sk-proj-", URLSAFE, 120),
    "deepseek": ("sk-", HEX, 32),
    "anthropic": ("sk-ant-api03-", URLSAFE, 95),
    "anthropic oauth": ("sk-ant-oat01-", URLSAFE, 95),
    "slack": ("xoxb-2048-4096-", ALNUM, 24),
    "slack app": ("xapp-1-A01-2048-", HEX, 64),
    "stripe": ("sk_live_", ALNUM, 24),
    "stripe webhook": ("whsec_", ALNUM, 32),
    "supabase": ("sbp_", HEX, 40),
    "supabase secret": ("sb_secret_", URLSAFE, 31),
    "google": ("AIza", URLSAFE, 35),
    "google oauth": ("ya29.", URLSAFE, 120),
    "google client": ("GOCSPX-", URLSAFE, 28),
    "google refresh": ("1//0g", URLSAFE, 98),
    "azure storage": ("", ALNUM + "+/", 86),
    "azure client": ("x7k8Q~", URLSAFE + "~.", 34),
    "npm": ("npm_", ALNUM, 36),
    "pypi": ("pypi-AgEIcHlwaS5vcmc", URLSAFE, 100),
    "hugging face": ("hf_", string.ascii_letters, 34),
    "digitalocean": ("dop_v1_", HEX, 64),
    "shopify": ("shpat_", HEX, 32),
    "databricks": ("dapi", HEX, 32),
    "vault": ("hvs.", URLSAFE, 90),
    "groq": ("gsk_", ALNUM, 52),
    "perplexity": ("pplx-", HEX, 48),
    "pulumi": ("pul-", HEX, 40),
    "twilio": ("SK", HEX, 32),
    "telegram": ("2048409681:AA", URLSAFE, 33),
    "unknown prefix": ("acme_live_", ALNUM, 32),
    "no prefix": ("", ALNUM, 40),
}
TOKEN_FORMS = ("§", "here you go: §", "why does `§` give a 401?", '{"value": "§"}', "x=§ ./run")

# Each of these must hide any password, even a dictionary word.
PASSWORD_FORMS = r"""
Which password should I use for the db: §
Which password did you set? I need it to connect: §
What's the sudo password?⏎⏎it's §
I think the pasword might be §
rotate the password from § to something longer
try § for the password
user bob pass §
creds: bob:§
sign in with bob@example.com and §
ssh root@box (password §)
Mein WLAN-Passwort ist §
le mot de passe du serveur c'est §
la contraseña es §
пароль от базы: §
hasło to §
数据库密码：§，请连接
<b>Password:</b> §
<td>Password</td><td>§</td>
DB_PASSWORD?=§
run(["mysql", "--password", "§"])
cy.get('[name=password]').type('§')
generate_password_hash("§")
echo -n '§' > password.txt
password: §
Password = §
password=§
DB_PASSWORD=§
export SMTP_PASS="§"
MYSQL_PWD=§ mysql shop
PGPASSWORD=§ psql -h db -U app
$env:DB_PASSWORD = '§'
set ADMIN_PW=§
ENV ROOT_PASSWORD §
JWT_SECRET=§
client_secret: §
    - POSTGRES_PASSWORD=§
spring.datasource.password=§
java -Ddb.password=§ -jar app.jar
{"user": "bob", "password": "§"}
{'passwd': '§'}
'password' => '§',
const dbPassword = `§`;
password: str = "§"
var password string = "§"
let password: &str = "§";
password := "§"
config["password"] = "§"
connect(host="db", password="§")
#define WIFI_PASSWORD "§"
const char* password = "§";
if password == "§":
os.environ.get("DB_PASSWORD", "§")
await page.fill('#password', '§')
await page.getByLabel('Password').fill('§')
smtp.login("bob@example.com", "§")
new NetworkCredential("bob", "§")
builder.password("§")
<password>§</password>
<add key="SmtpPassword" value="§" />
<property name="password">§</property>
<user name="bob" password="§"/>
Server=db;User Id=sa;Password=§;Encrypt=true
Driver={SQL Server};Uid=sa;Pwd=§;
host=db user=app password=§ sslmode=require
jdbc:mysql://db/shop?user=app&password=§&ssl=true
postgres://app:§@db.internal:5432/shop
redis://:§@cache:6379
mongodb+srv://app:§@cluster0.example.net/?retryWrites=true
git clone https://bob:§@git.example.com/shop.git
CREATE USER 'app'@'%' IDENTIFIED BY '§';
alter user app with encrypted password '§';
CREATE LOGIN app WITH PASSWORD = '§';
machine api.example.com login bob password §
db.internal:5432:*:app:§
**Password:** §
**Password**: `§`
- Password: **§**
| Password | § |
| user | password | role |⏎|---|---|---|⏎| bob | § | admin |
name,email,password⏎bob,bob@example.com,§
- name: DB_PASSWORD⏎  value: "§"
{"name": "DB_PASSWORD", "value": "§"}
variable "db_password" {⏎  type    = string⏎  default = "§"⏎}
Password:⏎§
[sudo] password for bob: §
mysql -h db -u root -p§ shop
mysqldump -uroot -p'§' shop
mysql --password=§
tool --password § --verbose
sshpass -p § ssh bob@box
redis-cli -h cache -a § ping
docker login -u bob -p § registry.example.com
az login -u bob -p '§'
curl -s -u bob:§ https://example.com
curl https://example.com \⏎  --user "bob:§"
curl -d 'username=bob&password=§' https://example.com
sqlcmd -S db -U sa -P '§'
keytool -list -storepass § -keystore app.jks
zip -P § out.zip a.txt
echo '§' | sudo -S apt update
echo § | docker login -u bob --password-stdin
helm install db chart --set auth.rootPassword=§
kubectl create secret generic db --from-literal=password=§
the password is §
The password is "§".
The password is “§”, I think
my pw for staging is §
pw: §
user: bob pass: §
the wifi password's §
the password for the admin account on prod is § btw
I changed the root password to § yesterday
the password was reset to §
password is now §, can you update the config?
the password should be §
Password for the bastion: §
here's the db password: §
the password is:⏎⏎```⏎§⏎```
the passphrase for my key is §
password -> §
log in with admin / §
creds are admin:§
username/password: bob/§
username is bob and password is §
use password § to get in
with user bob and password §.
the client secret is §
Das Passwort ist §
the staging db pw is § pls don't commit it
The admin password, which I just rotated, is §
root pw §
storePassword "§"
adminPassword: !!str §
redis-cli --pass §
twine upload -u bob -p §
ssh root@box (pw §)
`DB_PASSWORD` is `§`
set DB_PASSWORD to §
credentials: bob / §
jdbc:oracle:thin:scott/§@db:1521:orcl
jdbc:sqlserver://db;user=sa;password={§};
INSERT INTO users (name, password) VALUES ('bob', '§');
password = String::from("§");
AWS Secret Access Key [None]: §
"""

# These leave only the look of the value to go by.
STRONG_PASSWORD_FORMS = r"""
## Password⏎⏎§
qa@example.com / §
WiFi.begin("home", "§");
use § as the password
§ is the admin password
password § doesn't work
I forgot the password. Oh wait, § works
you can sign in as bob with §
login: bob / §
the test account is qa@example.com / §
ssh in as deploy, pass is §
the db pass for staging is §
the secret is §
try the password on the sticky note (§)
密码是§
wifi key is §
I tried § but it says wrong password
u: bob p: §
admin:§ should get you in
token § expired?
비밀번호는 § 입니다
пароль: §
"""

# For keys that are plain hex or a uuid, which stay when nothing marks them.
KEY_FORMS = r"""
What API key should I use: §
api key for weather⏎§
const apiKey =⏎  "§";
x-api-key §
密钥：§
DATADOG_API_KEY=§
apiKey: '§'
SECRET_KEY_BASE=§
"auth_token": "§"
TWILIO_AUTH=§
ENCRYPTION_KEY = "§"
-H "X-API-Key: §"
Ocp-Apim-Subscription-Key: §
Authorization: Bearer §
headers = {"Authorization": "Token §"}
Cookie: theme=dark; session=§
https://api.example.com/v1?api_key=§&page=2
https://api.example.com/data?q=Oslo&appid=§
https://files.example.com/a.zip?sv=2024&sig=§
https://§@errors.example.com/42
//registry.npmjs.org/:_authToken=§
npm config set //registry.npmjs.org/:_authToken §
gh secret set DEPLOY --body §
cli --token §
my API key is §
here's the token for staging: §
use this key §
API key (prod): `§`
| API key | § |
"""


class Planted(NamedTuple):
    group: str
    kind: str
    text: str
    secret: str

    def leaks_in(self, redacted):
        """Whether the secret, or any eight characters of it in a row, can still be read."""
        pieces = {self.secret[i : i + 8] for i in range(max(1, len(self.secret) - 7))}
        context = self.text.replace(self.secret, "")
        return any(redacted.count(piece) > context.count(piece) for piece in pieces)


def _each_line(margin):
    return lambda text: "".join(f"{margin}{line}\n" for line in text.split("\n"))


WRAPPINGS = {
    "plain": lambda text: text,
    "diff": lambda text: "@@ -0,0 +1,9 @@\n" + _each_line("+")(text),
    "removed": _each_line("-"),
    "numbered": _each_line("    12→"),
    "json": lambda text: json.dumps({"content": f"notes\n{text}\n"}, ensure_ascii=False),
}


def planted_secrets(seed):
    """Yield one case for each kind of secret in each of its forms."""
    chance = random.Random(seed)

    def draw(alphabet, length):
        return "".join(chance.choices(alphabet, k=length))

    for family, (prefix, alphabet, length) in TOKENS.items():
        for form in TOKEN_FORMS:
            secret = prefix + draw(alphabet, length)
            yield Planted("tokens", family, form.replace("§", secret), secret)

    def strong():
        word = chance.choice(WORDS)
        yield f"{word}{chance.randrange(1, 999)}"
        yield f"{word.title()}{chance.choice('!@#$%*_-')}{chance.randrange(2000, 2030)}"
        yield f"{word.title().replace('e', '3').replace('o', '0')}{chance.randrange(10)}!"
        yield (
            draw(string.ascii_letters, 2) + draw(string.digits, 1) + draw(ALNUM + "!#%^*", 12) + "k"
        )

    def keys():
        return draw(HEX, 32), draw(HEX, 40), str(uuid.UUID(draw(HEX, 32))), draw(ALNUM, 24)

    groups = {
        "passwords": (PASSWORD_FORMS, lambda: (chance.choice(WORDS), *strong())),
        "loose talk": (STRONG_PASSWORD_FORMS, strong),
        "keys": (KEY_FORMS, keys),
    }
    for group, (forms, secrets) in groups.items():
        for form in forms.strip("\n").split("\n"):
            for secret in secrets():
                yield Planted(group, form, form.replace("⏎", "\n").replace("§", secret), secret)
    yield from _blocks(chance)


def _blocks(chance):
    def encoded(size):
        return base64.b64encode(chance.randbytes(size)).decode()

    body = encoded(250)
    lines = "\n".join(body[i : i + 64] for i in range(0, len(body), 64))
    header, footer = (f"-----{edge} OPENSSH PRIVATE KEY-----" for edge in ("BEGIN", "END"))
    jwt = f"eyJ{encoded(18)}.eyJ{encoded(60)}.{encoded(33)}".replace("+", "-").replace("/", "_")
    blocks = {
        "private key": (f"{header}\n§\n{footer}", lines),
        "private key, no footer": (f"{header}\n§", lines[:205]),
        "private key, no header": (f"§\n{footer}", lines[50:]),
        "private key, neither": ("§", lines),
        "private key, one line": (f"{header} § {footer}", lines.replace("\n", " ")),
        "jwt": ("it sends §", jwt),
        "seed phrase": ("my seed phrase is §", " ".join(chance.choices(SEED_WORDS, k=12))),
        "mnemonic": ('MNEMONIC="§"', " ".join(chance.choices(SEED_WORDS, k=24))),
        "passphrase": ("the passphrase is §", " ".join(chance.sample(SEED_WORDS, k=4))),
        "pin": ("my PIN is §", str(chance.randrange(1000, 9999))),
        "card": ("pay with §", "-".join(["5555", "5555", "5555", "4444"])),
        "basic auth": ("Authorization: Basic §", encoded(14)),
        "webhook": ("https://hooks.slack.com/services/T024/B512/§", encoded(18).replace("+", "a")),
    }
    for kind, (form, secret) in blocks.items():
        yield Planted("blocks", kind, form.replace("§", secret), secret)
