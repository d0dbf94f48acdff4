"""Model-written text that resembles secrets and must stay as it is. `⏎` is a line break."""

_LINES = r"""
/Users/Ada/Work/PaymentsAPI/src/OAuth2TokenRefreshHandler.test.tsx
/var/folders/zx/8q1k2m9d4vb7c3xw5n6t0yhr0000gn/T/tmpk3j9x2mq/out.log
C:\Users\Ada\AppData\Local\Temp\tokens\new_password.txt
~/.claude/projects/-Users-ada-work-api/b9631b00-77b9-45a6-9ced-9cbade88fc4f.jsonl
dist/assets/index-Bx7Kq2Zp9WmT4vNc8LhD.js
session b9631b00-77b9-45a6-9ced-9cbade88fc4f
commit 3f786850e387550fdab836ed7e6dc881de23001b fixed the token refresh
the password check was added in 3f78685
image@sha256:9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08
toolu_01A09q90qw90lq917835lq9X and msg_01XFDUDYJgAACzvnptvVoYEL
"integrity": "sha512-z4PhNX7vuL3xVChQ1m2AB9Yg5AULVxXcg/SpIdNs6c5H0NE8XYXysP+DGNKHfuwv=="
AbstractSingletonProxyFactoryBeanV2Impl and getXMLHttpRequestURLForS3
test_redacts_utf8_and_sha256_in_base64_v2
x86_64-unknown-linux-gnu claude-sonnet-4-5-20250929
https://docs.example.com/guides/OAuth2/refresh-tokens?utm_source=cli#step-3
max_tokens=4096
"input_tokens": 1048576, "token_count": 12
password = get_password()
password = request.form["password"]
password = os.environ["DB_PASSWORD"]
PASSWORD=os.getenv("DB_PASSWORD")
const token = await fetchToken(user);
const apiKey = process.env.OPENAI_API_KEY;
self.password = password
password = password + suffix
token = b64encode(pair).decode()
if not token or 'expiresAt' not in token:
connect(user=user, password=password)
connect(password=pw, token=tok)
{ password: hashedPassword, token: accessToken }
token := strings.TrimPrefix(header, "Bearer ")
def login(user: str, password: str, token: Optional[str] = None) -> Token:
password: SecretStr
  password: string;
  secret?: string
pub api_key: Option<String>,
Password string `json:"password"`
password = models.CharField(max_length=128)
password VARCHAR(255) NOT NULL,
password = input("Password: ")
print("password:", password, "token:", token)
"password": "Password is required"
password: ${DB_PASSWORD}
password: "{{ vault_db_password }}"
token: ${{ secrets.GITHUB_TOKEN }}
PGPASSWORD=$DB_PASS psql
TOKEN=$(gh auth token)
API_KEY=<your key>
API_KEY=your-api-key-here
API_KEY=
password: ********
PASSWORD_FILE=/run/secrets/db
PASSWORD_MIN_LENGTH=12
PWD=/home/ada/work
token_type: bearer
secretName: tls-cert
id-token: write
secrets: inherit
credentials: 'include'
key: user-list
<li key={item.id}>
<input type="password" name="password" placeholder="Password">
sorted(rows, key=lambda row: row.name)
Authorization: Bearer ${token}
Authorization: Bearer <token>
Authorization: Bearer YOUR_TOKEN
--- PASS: TestOAuth2Refresh (0.01s)
All 42 tests pass: 0 failures
Second pass: remove dead code
| Two-pass: summarize chunks first | slower |
KeyError: key 'user42' not found
tok = Token("inline", "", 0) if token == "lambda" else None
private_key: Ed25519PrivateKey = Ed25519PrivateKey.from_private_bytes(d)
print(f"token {i+1}/{n}, password={password!r}")
HEAD on feature/auth: b638223
mkdir -p out && ssh -p 2222 box && docker run -p 8080:80 -u 1000:1000 app
git clone git@github.com:ada/api.git
The password is incorrect.
The password is stored in the keychain.
If the password is wrong, the token is revoked.
The password must be at least 12 characters.
Passwords are hashed with bcrypt, argon2id or PBKDF2-HMAC-SHA256.
Should we hash passwords with bcrypt or argon2?
Add a password reset flow and a password strength meter.
The password field is `required`.
Pass the password to `hash_password`.
Send the user a link to reset their password to continue.
- Password: must contain a digit
**Password reset:** users get a link by e-mail
The key is consistency, and the secret is practice.
The token is valid for 3600s.
Key insight: the cache key is `user_id`.
It used 150k tokens on claude-3-5-haiku.
Log in with Google and GitHub.
The login page is at app/login/page2.tsx
| `password` | string | The user's password |
Which password hashing library should we use: passlib
Use the password grant to get a token
Reset the password from settings
use Vault for the password
the password is base64-encoded
Das Passwort ist falsch
пароль хранится в keychain
log in with bob@example.com and check the dashboard
API key rotation landed in commit 3f786850e387550fdab836ed7e6dc881de23001b
fields = ["password", "email"]
The timestamp is 1733229000123456.
"""
HARMLESS = [line.replace("⏎", "\n") for line in _LINES.strip("\n").split("\n")]
