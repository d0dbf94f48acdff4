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

# Each opens with the shape of its `§`, as the forms in `fresh_forms.py` do, or with `-` for none.
LOOKALIKES = r"""
hex40 § Fix the token refresh in the login flow
hex40 I fixed the password reset in §.
hex40 git cherry-pick § && npm test
hex40 The auth bug was introduced by § last week
hex40 uses: actions/checkout@§ # v4
hex40 Can you look at §? It broke the API key check
hex40 HEAD is now at § rotate the secrets
hex40 docker build -t § .
hex40 Deployed § to Vercel
hex40 https://github.com/acme/shop/blob/§/src/auth/token.py#L12
hex40 https://git.example.com/api/v4/projects/7/repository/commits/§
hex40 pip install git+https://example.com/acme/lib.git@§
hex40 The Sentry release is §
hex40 §..HEAD touches the secret store
hex40 コミット § でトークンの更新を修正しました
hex40 fatal: bad object §
hex40 Pushed: §⏎The token is now refreshed.
hex32 md5sum gives § for both files
hex32 §  dist/app.tar.gz
hex32 MD5 (app.zip) = §
hex32 trace_id=§ status=401 msg="invalid token"
hex32 Sentry event § shows the stack
hex32 the Cloudflare account id is §
hex32 ETag: "§"
hex32 https://www.gravatar.com/avatar/§?s=80
hex32 https://www.notion.so/acme/Roadmap-§
hex32 X-Request-Id: §
hex32 the cache key is cache-§
hex32 /tmp/build/§/out.log
hex32 C:\Users\ada\AppData\Local\Temp\§
hex32 expected §⏎actual §
hex64 Digest: sha256:§
hex64 docker logs §
hex64 sha256 = "§"
hex64 the transaction 0x§ was mined
hex64 Container § exited with 137
hex64 The checksum of the download should be:⏎⏎```⏎§⏎```
hex24 ObjectId("§")
hex24 {"_id": "§", "token_count": 3}
hex24 GET /api/users/§ returns 401
uuid claude --resume §
uuid the token for user § has expired
uuid Order § failed in the Stripe webhook
uuid request § returned 401 Unauthorized
uuid select * from api_keys where id = '§';
uuid curl https://api.example.com/v1/invoices/§
uuid https://app.example.com/projects/§/settings/tokens
uuid https://claude.ai/chat/§
uuid az login --tenant §
uuid Tenant ID: §⏎Client ID: §
uuid Idempotency-Key: §
uuid the primary key § is duplicated
uuid xcrun simctl boot §
uuid why does § fail to log in?
uuid Railway deployment § crashed
uuid Key (id)=(§) already exists.
uuid kms key id §
uuid UUID=§ /data ext4 defaults 0 2
uuid what happened in §
mixed20 https://docs.google.com/document/d/§/edit
mixed10 https://www.youtube.com/watch?v=§
mixed10 https://youtu.be/§
- log in and check that text-gray-500 and bg-emerald-600 are used
- ssh into raspberrypi4 and restart nginx
- ssh ubuntu@ip-10-0-3-17 then connect to postgres16
- pip install beautifulsoup4 psycopg2 python-dateutil2 boto3
- npm i @types/node@20 react@18.3.1 left-pad@1
- the admin page breaks on Windows11 and iPhone15!
- Fixes acme/shop#1234, see Issue#77 and PR#88
- git checkout -b feature/login2024 && git push origin hotfix2024
- rename OrderService2 to parseRfc3339 in Migration20240101
- the user johnsmith1984 cannot log in
- merged by octocat2020 from release-train-42
- kubectl logs payments-7d9f8b6c5d-x2k4j -n staging
- use ChaCha20 or Argon2id with Ed25519 keys
- timeout = retries*1000 + base%60 + 2^32
- /Users/ada/Documents/Holiday Photos2024
- C:\Users\ada\temp\Holidays2024
- cd myproject2024 && ls
- db.r6g.xlarge in us-east-1a, on i-0a1b2c3d4e5f67890
- the login test fails with TS2345 and ERR_SSL_PROTOCOL_ERROR, see CVE-2024-3094
- write to jane.doe1990@example.com about the account
- mysql -h db01 -u reporting2 -D analytics2024
- model = "Llama3-70B-Instruct" or Qwen2.5-Coder-32B
- the root cause is in step12 of the pipeline
- try tailwindcss4 or material3 instead
- font-family: Inter:wght@400;700
- git stash apply stash@{2} && git diff HEAD~10
- Error: Cannot find module 'highlight.js11'
- run it on Ubuntu2204 with Python312 and VisualStudio2022
hex40 Reverting § because the secret scanner flagged it
hex40 The last good build is §
hex40 Compare § with the login branch
hex40 I tagged § as v2.1.0
hex40 rev = "§"
hex40 Release v3: §
hex40 Submodule vendor/lib is at §
hex40 GITHUB_SHA=§
hex40 CI is green for §; the API token step passed too
hex40 Der Fehler kam mit § rein
hex40 Created a fix (§) for the API key leak
hex40 The culprit is §
hex40 helm upgrade shop chart --set image.tag=§
hex40 | § | Add token refresh | ada |
hex40 It first fails with §
hex40 gh run list -c §
hex32 The Android device ID is §
hex32 Both files hash to §
hex32 machine-id: §
hex32 Run § finished in MLflow
hex32 curl https://api.cloudflare.com/client/v4/zones/§/dns_records
hex32 https://cdn.example.com/assets/§/logo.png
hex32 Ray ID: §
hex32 app-§.css is stale
hex32 <img src="/media/§.png">
hex64 certificate fingerprint (SHA-256): §
hex64 Status: Downloaded newer image⏎§
hex64 The Merkle root is §
hex64 --hash=sha256:§
hex64 checksum mismatch: want §
hex64 the public key is §
uuid The failing job is §
uuid The new row has §
uuid Created subscription §
uuid Error: resource § not found
uuid correlationId: §
uuid az account set -s §
uuid Look up customer § in Stripe
uuid const tenant = "§";
uuid Guid.Parse("§")
uuid new Guid("§")
uuid getUser("§")
uuid DELETE /v1/tokens/§
uuid {"key": "theme", "owner": "§"}
uuid Continue where we left off in §
uuid The BLE characteristic is §
uuid Agent § finished
uuid Project("{§}") = "Shop", "Shop.csproj"
uuid NOTION_DATABASE=§
uuid the token belongs to §
- the login form uses Formik2 and Yup
- ssh into webserver01 and dbprimary02
- connect to MongoDB7 on cluster0
- user Alice2024 reported that the password reset fails
- see RFC6749 section4 for the OAuth2 token flow
- error: cannot find symbol HttpClient5Factory
- Error in Conv2DTranspose and BatchNorm2d
- the Galaxy23 and Pixel8Pro both fail to sign in
- admin panel at dashboard-v2 and metrics-east-01
- brew install openssl@3 postgresql@16 icu4c
- set the zone to europe-west4 and the size to Standard_D4s_v3
- git switch fix-signup-redirect-482
- kubectl get pods -n payments-blue-01
- try Claude35Sonnet or Mixtral8x7B
- failed: TestParseHeader17 and test_retry_503
- see arXiv2305 and Smith2019 for the proof
- the channel is #incidents-2024 and the owner is @jsmith1984
- S3 bucket acme-invoices-2024 denied access
- apt install libssl3 libglib2.0-0 libnss3 openjdk-17-jre
- root@raspberrypi:~# ls
- Advent of Code: solve Day12Part2 next
- export LANG=en_US.UTF-8 TZ=Etc/GMT+12
- print(f"{total:,.2f}%") and price*1.25
- Great, that fixed Bug42! Now HTTP2!
"""
