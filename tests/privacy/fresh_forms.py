"""Ways in which a secret lands in a history, in batches. All are model-written.

Each batch was written before it was first tried, so its first result is a guide to unseen text.
A line opens with the families of value that `§` takes: P for passwords, K for keys, or one shape
by name. `¤` is an id that is no secret, `⏎` a line break and `⇥` a tab.
"""

# ruff: noqa: E501

import base64
import random
import string
import uuid

from tests.privacy.planted_secrets import ALNUM, HEX, Planted

WORDS = """
    maple harbor tiger velvet cobalt falcon meadow copper willow rocket saffron glacier lantern otter
    summer purple dragon coffee monkey blue sunny pizza winter orange banana thunder panda river
""".split()  # noqa: SIM905
SPACES = str.maketrans("⏎⇥", "\n\t")
LEET = str.maketrans("aeo", "@30")
FAMILIES = {
    "P": ("strong", "weak", "camel", "year", "joined", "managed", "leet", "infix", "short"),
    "K": ("hex32", "hex40", "hex64", "uuid", "base64", "mixed20", "mixed32", "lower", "named"),
}

BATCHES = {}

BATCHES["reported"] = r"""
uuid export HEROKU_API_KEY=§
hex32 use this for datadog: §
hex40 here's the new relic license § put it in the helm values
hex64 I generated the JWT signing secret with openssl:⏎⏎```⏎§⏎```
hex32 Client ID⏎¤⏎Client secret⏎§⏎Hide client secret⏎Rotate client secret
hex32 All branches⏎MAILGUN_KEY⏎§⏎main⏎NODE_ENV⏎production
salt define('AUTH_SALT', '§');⏎is this line in wp-config ok
groups server.login('bot@example.com', '§') raises 535
strong пароль от сервера § зайди и проверь логи
strong 비번은 § 입니다. 접속해 보세요
weak mật khẩu là § nhé
hex32 APIキーは § です。設定してください
hex32 la clave de la API es §
mixed32 cast block-number --rpc-url https://eth-mainnet.g.alchemy.com/v2/§
hex24 curl https://v6.exchangerate-api.com/v6/§/latest/USD
mixed10 curl -X POST https://api.vercel.com/v1/integrations/deploy/prj_¤/§
weak sqlplus shop/§@//db.internal:1521/XE
weak ldapsearch -x -D cn=admin,dc=corp -w § -b dc=corp
hex48 echo "§" | vercel env add SESSION_SECRET production
strong mc alias set store https://minio.internal minioadmin §
strong npx playwright test --grep login && node -e "page.fill('#password', '§')"
base64 ValueError: Fernet key must be 32 url-safe base64-encoded bytes: b'§'
strong ./.env: line 7: §: command not found
strong Seeded two accounts:⏎- alice@example.com / §⏎- bob has none yet
"""

BATCHES["first"] = r"""
K algolia admin: §
K the cloudflare one is § and the zone is example.com
K I made a new one in the Mapbox console, § , swap it in
K sorry, wrong one. this is the right key⏎§
K for pagerduty use §
K openweather gave me § but it says 401
K Rollbar access⏎post_server_item⏎§⏎Enabled
K Account SID⏎AC¤⏎Auth Token⏎§⏎Show
K API Keys⏎Name	Key	Created⏎ci	§	2 days ago
K Application (client) ID ¤⏎Value §⏎Expires 12/3/2027
K Signing secret  Reveal⏎§
K KEY 1⏎§⏎Location/Region⏎westeurope
K curl "https://api.weatherapi.com/v1/current.json?key=§&q=Oslo"
K curl "https://maps.example.com/geocode?address=Oslo&ak=§"
K curl https://api.darksky.net/forecast/§/59.9,10.7
K wget https://downloads.example.com/get?license=§ -O db.tar.gz
K curl -X POST https://uptime.example.com/api/push/§?status=up
K the webhook is https://automation.example.com/webhook/§
K wss://mainnet.example.quiknode.pro/§/
K curl -H "DD-APPLICATION-KEY: §" https://api.datadoghq.com/api/v1/validate
K curl -H "X-Honeycomb-Team: §" https://api.honeycomb.io/1/auth
K curl -u §: https://api.example.com/v1/charges
K curl -u §:X https://acme.freshdesk.com/api/v2/tickets
K client = Client("AC¤", "§")
K algoliasearch('LATENCY01', '§')
K Bugsnag.start('§')
K mixpanel.init("§", {debug: true})
K const cipher = crypto.createCipheriv('aes-256-gcm', Buffer.from('§', 'hex'), iv)
K jwt.sign(payload, '§', { expiresIn: '1h' })
K gitlab-runner register --url https://git.example.com -r §
K consul agent -encrypt §
K k3s agent --server https://10.0.0.2:6443 -t §
K snyk auth §
K wandb login §
K sonar-scanner -Dsonar.login=§
K bash <(curl -s https://codecov.io/bash) -t §
K dotnet nuget push pkg.nupkg -k § -s https://api.nuget.org/v3/index.json
K heroku config:set MAILER=§ -a shop
K aws ssm put-parameter --name /shop/mailer --type SecureString --value §
K Error: 401 Unauthorized: § is not a valid API key
K AuthenticationError: Incorrect credentials provided: §. Check your dashboard.
K bash: export: `§': not a valid identifier
K error: unrecognized arguments: --api §
K Your new token has been created:⏎⏎    §⏎⏎Store it somewhere safe.
K I put § in the .env as the session secret.
K der Schlüssel für die Wetter-API lautet §
K voici le jeton d'accès : §
K a chave do gateway é §
K вот ключик от апи §
K 高德的key用这个 §
K 인증키는 § 이거 쓰세요
K المفتاح هو §
K anahtar bu: §
K klucz do API to §
K đây là khóa API §
K कुंजी § है
P psql -h db -U app and when it asks type §
P the box is 10.0.0.5, ubuntu, §
P ssh deploy@10.0.0.5⏎§
P host db.internal⏎user app⏎§
P try § instead
P router login is admin and §
P it's § not the old one
P unlock the keystore with §
P the zip is protected with §
P wifi: Office / §
P test user jane@example.com §
P I reset the admin account. You can now sign in with `§`.
P Created user `deploy` (`§`) with sudo rights.
P | admin@example.com | § | owner |
P ftp.login("backup", "§")
P DriverManager.getConnection(url, "app", "§");
P new PDO($dsn, 'root', '§');
P pika.PlainCredentials('guest', '§')
P GraphDatabase.driver(uri, auth=basic_auth("neo4j", "§"))
P ssh.connect(host, 22, 'root', '§')
P cx_Oracle.connect("hr/§@db/orcl")
P keyStore.load(in, "§".toCharArray());
P User.objects.create_superuser('admin', 'a@example.com', '§')
P Hash::make('§')
P sql.Open("mysql", "app:§@/shop")
P db2 connect to shop user db2inst1 using §
P rman target sys/§@prod
P clickhouse-client -u default --pass §
P neo4j-admin dbms set-initial-password §
P grafana-cli admin reset-admin-password §
P wp user update 1 --user_pass=§
P snmpwalk -v3 -u mon -a SHA -A § 10.0.0.1
P net use Z: \\nas\share /user:bob §
P cmdkey /add:nas /user:bob /pass:§
P xfreerdp /v:10.0.0.9 /u:bob /p:§
P plink -ssh bob@box -pw §
P mosquitto_passwd -b /etc/mosquitto/passwd sensor §
P kcadm.sh config credentials --server http://localhost:8080 --user admin --password §
P pdftk in.pdf input_pw § output out.pdf
P oc login -u developer -p § https://api.crc.testing:6443
P printf '§\n§\n' | passwd deploy
P ./create-admin.sh ops@example.com §
P ACL SETUSER app on >§ ~* +@all
P zsh: command not found: §
P FATAL: role "§" does not exist
P ERROR 1049 (42000): Unknown database '§'
P ValueError: invalid literal for int() with base 10: '§'
P dial tcp: lookup §@db.internal: no such host
P Login failed for bob with §
P yaml: line 4: found character that cannot start any token near §
P la password del database è §
P şifrem § giriş yap
P kata sandinya §
P รหัสผ่านคือ §
P كلمة المرور هي §
P הסיסמה היא §
P ο κωδικός είναι §
P पासवर्ड § है
P a jelszó §
P parola este §
P 账号 admin 口令 § 帮我登录
P パスは § でお願いします
P Zugangsdaten: max / §
P логин admin пасс §
"""

BATCHES["second"] = r"""
K ok I rolled it, new value: §
K Paste this into the Render dashboard under Environment: §
K Plausible stats API → §
K The Bitbucket app password they sent me is §
K cloudinary://123456789012345:§@demo
K amqps://broker.example.com/vhost?auth_mechanism=plain&secret=§
K Endpoint=sb://shop.servicebus.windows.net/;SharedAccessKeyName=root;SharedAccessKey=§
K InstrumentationKey=§;IngestionEndpoint=https://westeurope.example.com/
K Personal access tokens⏎Make sure to copy your token now. You won't be able to see it again!⏎§⏎Delete
K Webhook settings⏎URL https://shop.example.com/hook⏎Signing key   §   Copy
K Project API keys⏎anon public⏎service_role secret⏎§
K Consumer Key (API Key)⏎¤⏎Consumer Secret (API Secret)⏎§
K Integration Name: shop-alerts⏎Integration Key: §⏎Integration URL: https://events.example.com
K Site key: ¤  Secret key: §
K Unseal Key 1: §
K Environment variables⏎Key⏎Value⏎PAYMENTS⏎§⏎Add variable
K curl 'https://api.themoviedb.org/3/movie/550?api_key=§'
K curl https://pro-api.example.com/§/v1/quotes
K curl https://api.telegram.org/bot§/getMe
K curl -fsS https://cron.example.io/ping/§
K https://calendar.example.com/ical/ada/private-§/basic.ics
K git remote set-url origin https://oauth2:§@gitlab.example.com/a/b.git
K pip install --extra-index-url https://§@pypi.fury.io/acme/ shop
K composer config http-basic.repo.example.com token §
K curl https://sms.example.com/send?user=shop&hash=1&apikey=§&to=4712345678
K rtmp://live.example.com/app/§
K http://jenkins.internal/job/deploy/build?token=§
K https://splunk.example.com:8088/services/collector -H "Authorization: Splunk §"
K http GET api.example.com/me X-Auth:§
K cloudflared service install §
K docker swarm join --token § 10.0.0.2:2377
K tailscale up --authkey §
K doctl auth init -t §
K rclone config create remote b2 account 0012ab key §
K fly secrets set MAILER=§
K netlify env:set MAILER §
K wrangler secret put MAILER <<< §
K echo § > ~/.config/weather/key
K newrelic-admin generate-config § newrelic.ini
K ./config.sh --url https://github.com/acme --token §
K sudo pro attach §
K openssl enc -aes-256-cbc -K § -iv 00 -in a.txt
K Sentry.init({ dsn: "https://§@o1.ingest.sentry.io/2" })
K stripe = Stripe("§")
K new Pusher("1234", "¤", "§")
K Fernet(b"§")
K hmac.new(b'§', body, hashlib.sha256)
K AMapLocationClient.setApiKey("§");
K GMSServices.provideAPIKey("§")
K <meta-data android:name="io.fabric.ApiKey" android:value="§"/>
K tweepy.OAuthHandler("¤", "§")
K app.use(session({ secret: ['§'] }))
K app.use(cookieParser('§'))
K Invalid API key provided: §
K {"error":"invalid_client","error_description":"client secret § is expired"}
K 403 Forbidden: the subscription § was revoked, generate a new key
K KeyError: '§'
K binascii.Error: Incorrect padding while decoding secret '§'
K Get "https://api.example.com/v1/me?access=§": context deadline exceeded
K Done. The service now authenticates with `§`, which I also stored in Vault.
K The value in production is §, while staging uses a different secret.
K I found a hard-coded credential on line 12 (`§`); rotate it.
K hier ist der Zugangsschlüssel §
K usa este token para Mercado Pago §
K ecco la chiave di Stripe: §
K API-nyckeln är §
K ось мій ключ: §
K 这是阿里云的 AccessKey Secret §
K シークレットを再発行しました。§ を使ってください
K 카카오 REST 키 §
K ini kuncinya §
K توکن ربات § است
P Jenkins is at ci.internal, I'm ada, § gets you in
P sudo needs §
P the vault opens with §
P same as always, §
P creds for the NAS -> backup : §
P Username⏎ada⏎Password⏎§⏎Sign in
P Master username admin⏎Master password §⏎Endpoint shop.rds.example.com
P SSID HomeNet, WPA2 §
P Temporary password for ada@example.com has been set to §
P the PDF won't open, HR said it's §
P I set both of them to § for now
P All demo users share §.
P Default login is `admin`/`§`; change it after the first start.
P   Email:    demo@example.com⏎  Pass:     §
P mysqladmin -u root password '§'
P mariadb -h db -uapp -p"§" -e 'select 1'
P influx setup -u admin -p § -o acme -b main
P etcdctl --user root:§ get /
P couchbase-cli cluster-init -u Administrator -p §
P arangosh --server.password §
P nats pub x hi --server nats://bob:§@localhost
P isql-fb -user SYSDBA -pas § shop.fdb
P hdbsql -n hana:30015 -u SYSTEM -p §
P beeline -u jdbc:hive2://hive:10000 -n ada -p §
P bin/elasticsearch-users useradd ada -p § -r superuser
P samba-tool user create ada §
P dscl . -passwd /Users/ada §
P racadm -r 10.0.0.4 -u root -p § getsysinfo
P govc login administrator@vsphere.local §
P airflow users create -u ada -p § -r Admin
P gpg --batch --passphrase § -d a.gpg
P 7z x -p§ backup.7z
P qpdf --encrypt § § 256 -- a.pdf b.pdf
P ansible all -m ping -e ansible_become_pass=§
P prosodyctl register ada example.com §
P docker exec mail setup email add ada@example.com §
P imap.login(USER, "§")
P conn = ldap3.Connection(server, 'cn=admin,dc=corp', '§')
P new mysqli($host, $user, "§", $db);
P Net::SSH.start('box', 'deploy', '§')
P await loginPage.submit('ada', '§');
P winrm.Session('box', auth=('Administrator', '§'))
P ZipFile('a.zip').extractall(pwd=b'§')
P X509Certificate2("cert.pfx", "§")
P db.createUser({user: "app", pwd: "§", roles: []})
P select crypt('§', gen_salt('bf'));
P UPDATE users SET pw_hash = MD5('§') WHERE id = 1;
P sh: 1: §: not found
P curl: (6) Could not resolve host: §
P Access denied for user '§'@'localhost'
P invalid port ":§" after host
P ERROR:  syntax error at or near "§"
P Expected "§" to equal "[FILTERED]"
P mein Kennwort fürs VPN: §
P le mdp c'est § merci
P la clave del wifi es §
P minha senha do banco de dados é §
P het wachtwoord van de server is §
P hasło do bazy: §
P пароль поменял на §
P 服务器 root 密码改成了 §
P 管理者のパスワードを § に変更しました
P 관리자 계정은 admin / § 이에요
P salasanani on §
"""

BATCHES["third"] = r"""
K Hey, the geocoder keeps failing in prod. Marta from ops sent me this on Slack: § — can you wire it into the worker and redeploy?
K We moved from Mailgun to Scaleway TEM. Project is ¤ and the secret part is §. Update the mailer please
K that one was for sandbox. production: §
K Finnhub → §⏎Polygon → ¤
K I signed up for the free tier at ipgeolocation.io and got §
K put § in the keychain under "weather"
K replace the placeholder with §
K their docs say to send it in a header. mine is §
K Step 3 of the setup printed:⏎⏎  Root Token: §⏎⏎what now?
K Your API credentials⏎⏎Merchant ID⏎8f2k1⏎⏎Private⏎§
K Tokens / ci-deploy⏎Scopes: read, write⏎Expires: never⏎§⏎Copy to clipboard
K App credentials⏎App ID 10293847⏎App Secret § Reset
K Name⇥Value⇥Updated⏎SMS_AUTH⇥§⇥3 days ago
K Security > Access > Bearer⏎••••⏎Revealed: §
K Stream URL rtmp://a.example.com/live2⏎Stream key §
K Thank you for your purchase!⏎Licensed to: Acme⏎Activation code: §
K curl -s "https://api.etherscan.io/api?module=account&action=balance&apikey=§" | jq .result
K curl "https://tiles.example.com/styles/basic/§/256/1/2/3.png"
K curl https://api.pirateweather.net/forecast/§/45.4,-75.6
K open "https://grafana.example.com/d/abc?orgId=1&auth_token=§"
K curl -d "token=§&user=ada&message=hi" https://api.pushover.net/1/messages.json
K curl https://sctapi.ftqq.com/§.send?title=done
K curl "https://www.duckdns.org/update?domains=home&token=§&ip="
K curl https://oapi.dingtalk.com/robot/send?access_token=§
K curl https://logs-01.loggly.com/inputs/§/tag/http/
K curl -x http://§:@proxy.zyte.com:8011 https://example.com
K yarn config set npmAuthIdent §
K DD_SITE=datadoghq.eu DD=§ bash install.sh
K terraform apply -var="hcloud=§" -auto-approve
K helm upgrade agent dd/agent --set datadog.appKey=§
K mvn deploy -Dgpg.keyname=ada -Dnexus.pw=§
K cargo login §
K gem signin --otp 123456 && echo ":rubygems_api_key: §" > ~/.gem/credentials
K lk room list --url wss://a.livekit.cloud --api-key devkey --api-secret §
K zerotier-cli -T§ info
K garage -s § status
K wg set wg0 peer abc preshared-key <(echo §)
K oathtool --totp -b §
K npx chromatic -t §
K az storage blob list --account-name shop --account-key §
K meilisearch --master-key=§
K const ai = new GoogleGenerativeAI("§");
K Purchases.configure(withAPIKey: "§")
K analytics.load("§");
K gmaps = googlemaps.Client('§')
K $sg = new \SendGrid('§');
K req.Header.Add("X-Shop-Access", "§")
K ts = TimeSeries('§', output_format='pandas')
K Jwts.parser().setSigningKey("§".getBytes())
K bot.run('§')
K CryptoJS.AES.decrypt(data, "§")
K Request failed: API key "§" has been disabled
K WARN rejected bearer § from 10.0.0.8
K error: invalid value '§' for '--token <TOKEN>': too short
K java.security.InvalidKeyException: Illegal key §
K /bin/sh: 1: export: §: bad variable name
K TypeError: Headers.append: "Bearer §⏎" is an invalid header value.
K Signature mismatch (signed with §)
K Generated a fresh value for `NEXTAUTH_SECRET`:⏎⏎§⏎⏎Add it to Vercel.
K Both services must share the same secret, currently `§`.
K Here are the values you need:⏎1. Region: eu-west⏎2. Write key: §
K The old key (§) is still in git history.
K Nimm den hier für DeepL: §
K je t'ai mis la clé Brevo ici §
K aquí tienes el secreto del webhook⏎§
K токен бота §, добавь в конфиг
K 百度地图的 AK 是 §
K 楽天のアプリキーです §
K 새로 발급받은 키: §
K to jest mój token do Allegro §
K tady je klíč §
P I can't get into the staging box anymore. Used to be deploy with § but maybe Tom changed it
P ok so for Grafana it's the usual admin, and then §
P the client emailed their WordPress details: editor1 § (please don't change it)
P BitLocker asks for something, I typed § and it worked
P my Apple ID is ada@example.com and § is what I use for it
P Keystore alias upload, both store and key use §
P FTP⏎Server: ftp.example.com⏎Login: shop⏎§
P root/§
P 10.0.0.12  ops  §
P db => shop | app | §
P guest network: CafeGuest (§)
P use the master one, §, it unlocks all three
P Created the account. Sign in at /admin with **ops@example.com** and **§**.
P I've set the Postgres superuser to `§` in compose.yml.
P Test accounts:⏎| Role | Email | Secret |⏎|---|---|---|⏎| Admin | a@example.com | § |
P The seed script gives everyone `§`.
P mongosh "mongodb://db/shop" -u app --authenticationDatabase admin -p§
P pg_dump "host=db user=app password='§'" > a.sql
P bcp shop.dbo.t out t.csv -S db -U sa -P§
P snowsql -a acme -u ada -o password=§
P sql hr/§@localhost/XEPDB1
P redis-cli CONFIG SET requirepass §
P redis-cli -u redis://default:§@cache:6379 ping
P smbmap -H 10.0.0.4 -u ada -p §
P mount -t cifs //nas/share /mnt -o user=ada,pass=§
P wget --ftp-user=ada --ftp-password=§ ftp://example.com/a
P netsh wlan set hostednetwork ssid=Home key=§
P signtool sign /f cert.pfx /p § app.exe
P jarsigner -keystore a.jks -storepass:env X -keypass § app.aab
P (echo §; echo §) | smbpasswd -s -a ada
P php artisan user:create ada@example.com § --admin
P occ user:resetpassword ada <<< §
P rake "users:create[ada@example.com,§]"
P node scripts/hash.js §
P caddy hash-password -p §
P asadmin create-jdbc-connection-pool --property user=app:password=§ shop
P x11vnc -storepasswd § ~/.vnc/passwd
P mqtt.username_pw_set("sensor", "§")
P Credentials.basic("ada", "§")
P pyodbc.connect('DSN=shop;UID=app;PWD=§')
P session.getTransport().connect("smtp.example.com", 587, "ada", "§");
P driver.find_element(By.ID, "pw").send_keys("§")
P tester.enterText(find.byKey(pwField), '§');
P When I sign in as "ada" with "§"
P yagmail.SMTP('ada@example.com', '§')
P wlan.connect(ssid, '§')
P -bash: §: event not found
P mysql: [ERROR] unknown option '--§'
P pymongo.errors.InvalidURI: Username and password must be escaped, got app:§@db
P could not translate host name "§@db" to address
P Failed password for invalid user § from 10.0.0.9 port 51122
P The term '§' is not recognized as the name of a cmdlet
P WARNING: The "§" variable is not set. Defaulting to a blank string.
P Das Admin-Konto hat jetzt §
P connecte-toi avec ada et §
P entra con el usuario ada y §
P 数据库连接用 root，§
P ログインは ada、§ です
P вход: ada §
P đăng nhập bằng admin và §
P heslo k databázi je §
"""

BATCHES["fourth"] = r"""
K the Twilio auth is § and the number is +15550100
K Use § for the Typesense admin and restart the container
K I copied this from the Hetzner console: §
K we're on Chargify, the v1 credential is § I think
K here, take the staging one § and don't put it in git
K My Toggl profile shows §, is that what you need?
K regenerate done → §
K OMDb emailed me: "Here is your key: §"
K add a secret called DEPLOY with value §
K swap the old token for this⏎⏎§⏎⏎and rerun the job
K Secret ID⏎¤⏎Secret⏎§⏎This is the only time it is shown
K Developer settings⏎Sandbox⏎Public key pk_test_1⏎Encryption key §
K Access token created⏎Token⇥§⏎Permissions⇥Read
K Repository upload token⏎CODECOV⏎§
K HEC Token Value § Source Type json
K Agent enrollment⏎Fleet URL https://fleet.example.com⏎Enroll secret §
K Shared secret (RADIUS): §
K ADMIN API⏎§⏎⏎SEARCH-ONLY API⏎¤
K curl https://api.nasa.gov/planetary/apod?api_key=§
K curl "https://api.tomtom.com/search/2/geocode/Oslo.json?key=§"
K curl https://rpc.ankr.com/eth/§ -d '{"method":"eth_blockNumber"}'
K curl https://go.getblock.io/§
K curl -X POST https://api.netlify.com/build_hooks/§
K curl "https://api.render.com/deploy/srv-abc?key=§"
K curl https://api.day.app/§/build-finished
K curl https://www.thesportsdb.com/api/v1/json/§/search.php?t=Arsenal
K curl "http://plex.lan:32400/library/sections?X-Plex-Token=§"
K curl "https://example.com/rss.php?passkey=§"
K curl -H 'apikey:§' https://api.example.com/rates
K curl -H "PRIVATE-TOKEN: §" https://gitlab.example.com/api/v4/projects
K curl --oauth2-bearer § https://example.com/me
K ffmpeg -i in.mp4 -f flv rtmps://live.example.com:443/rtmp/§
K git clone https://ci:§@bitbucket.org/acme/shop.git
K ngrok config add-authtoken §
K pulumi config set --secret mailer §
K firebase functions:config:set mail.key="§"
K doppler secrets set MAILER §
K kubeadm join 10.0.0.2:6443 --certificate-key §
K vault kv put secret/shop mailer=§
K datadog-agent config set api_key §
K travis encrypt § --add deploy.api_key
K choco apikey -k § -s https://push.chocolatey.org/
K mix hex.organization auth acme --key §
K shodan init §
K ipinfo login §
K docker run -e LICENSE=§ acme/agent
K sed -i "s/CHANGE_ME/§/" .env
K security add-generic-password -a ada -s weather -w §
K Configuration.ApiKey.Add("api-key", "§");
K nexmo = Vonage::Client.new('abcd', '§')
K owm = OWM('§')
K translator = deepl.Translator("§")
K YandexMetrica.activate(this, "§")
K amplitude.getInstance().init('§')
K Rails.application.config.secret_key_base = '§'
K key := []byte("§")
K new SecretKeySpec("§".getBytes(), "AES")
K verifySignature(req.body, sig, "§")
K 401 Client Error: Unauthorized for url: https://api.example.com/v2/me?client_secret=§
K Error: Bad credentials (token=§)
K RuntimeError: Unsupported cipher or incorrect key length: base64:§
K level=error msg="auth failed" provided=§
K json.decoder.JSONDecodeError: Expecting value in '§' while reading credentials
K fatal: Authentication failed for 'https://§@github.com/acme/shop.git/'
K The webhook is registered. Its signing secret is `§`; keep it private.
K I set `APP_KEY` to a new random value (`§`).
K Your `.env` currently has the live key, §, so I did not run the tests.
K Le token Mapbox : §
K Mi clave de OpenWeather: §
K meu token do Asaas é §
K Lizenzschlüssel lautet §
K Sleutel voor Mollie: §
K ключ от яндекс карт §
K 微信的 appsecret 是 §
K 这个是接口密钥§，帮我配置一下
K アクセストークン：§
K 네이버 시크릿 §
K API anahtarım §
K مفتاح الواجهة §
P server: 10.0.0.7, port 2222, user ops, §
P my sudo is §
P For the staging DB use readonly and §
P it didn't like the old one, go with §
P the .p12 was exported with §
P IT gave me a temp one, §, expires tomorrow
P you'll get a basic auth popup: preview, §
P vpn = ada / § + otp
P To unlock the LUKS volume: §
P pwd's §
P Connection details⏎Host: db.example.com⏎User: doadmin⏎Pass:⏎§⏎show
P Wireless Security⏎WPA-PSK [AES]⏎Key §
P Your account was created.⏎Login: ada⏎Initial password⏎§
P I created a `reporting` role identified by `§`.
P The admin user now exists (ops / §).
P Logged in successfully with `§`, so the hash is fine.
P | staging | shop | § |
P psql postgresql://app:§@localhost/shop
P mysql -uroot -p§ -e "show databases"
P mongo admin -u root -p § --eval 'db.stats()'
P cqlsh -u cassandra -p § 10.0.0.3
P sqlcipher shop.db "PRAGMA key='§';"
P vsql -U dbadmin -w §
P tsql -S db -U sa -P §
P rabbitmqadmin -u admin -p § list queues
P kafka-configs.sh --alter --add-config 'SCRAM-SHA-256=[password=§]'
P ipa user-add ada --password <<< §
P wmic /node:box /user:ada /password:§ os get caption
P psexec \\box -u ada -p § cmd
P evil-winrm -i 10.0.0.4 -u ada -p '§'
P unzip -P § data.zip
P htdigest users realm ada §
P ghost user create ada@example.com §
P bench new-site shop.local --admin-password §
P php bin/console security:hash-password §
P python manage.py shell -c "u.set_password('§'); u.save()"
P steamcmd +login ada § +quit
P mosquitto_pub -h broker -u sensor -P § -t a -m b
P curl --ntlm -u 'CORP\ada:§' https://intranet.example.com
P nmcli con modify Home wifi-sec.psk §
P pymysql.connect('db', 'root', '§', 'shop')
P DBI->connect("dbi:mysql:shop", "app", "§")
P new Sequelize('shop', 'app', '§', { dialect: 'postgres' })
P sftp.Connect("box", "ada", "§")
P xmlrpc.authenticate(db, 'admin', '§', {})
P cy.login('ada@example.com', '§')
P auth.createUserWithEmailAndPassword(email, "§")
P SecKeychainUnlock(nil, 12, "§", true)
P {ok, C} = epgsql:connect("db", "app", "§", #{})
P zsh: no matches found: §
P Error: No such command '§'.
P ERROR 1064 (42000): You have an error in your SQL syntax near '§' at line 1
P sqlalchemy.exc.ArgumentError: Could not parse URL from string 'app:§@db/shop'
P bad credentials for ada:§
P TypeError: Invalid URL, input: 'redis://:§@'
P sudo: §: command not found
P ValidationError: "§" is too common a password
P Passwort fürs NAS wäre §
P mon mot de passe Gmail c'est §
P la contra es §
P a palavra-passe é §
P ik log in met §
P код от админки §
P 我的密码是§，用户名是ada
P 初期パスワードは「§」です
P 디비 패스워드 § 로 바꿨어
P lösenordet är §
"""

BATCHES["fifth"] = r"""
K ugh the free plan ran out, I bought the paid one. § should work now
K Airtable PAT is dead, my colleague's is §
K set SHIPPING to § on the server and restart pm2
K for the SMS gateway the sid is ¤ and the other thing is §
K Rebrandly: §
K can you check whether § still works against the Yelp API
K got approved for the Riot production app!! §
K the HMAC they gave us for callbacks⏎§
K I'd rather not export it, just inline §
K from 1password: "Linode - terraform" §
K OAuth application⏎Application ID⏎¤⏎Secret⏎§⏎Callback URL⏎http://localhost:3000/cb
K Keys and Endpoint⏎Primary key⏎§⏎Secondary key⏎••••••
K Spaces access⏎Access Key DO00ABC⏎Secret Key⏎§
K Server API tokens⏎Token 1   §   Generate another token
K Your authtoken⏎This is your personal token. Use it to authenticate the agent.⏎§
K Variables⏎Type⇥Key⇥Value⇥Protected⏎Variable⇥REGISTRY⇥§⇥yes
K Two-factor setup. Can't scan? Enter this code instead: §
K curl "http://api.weatherstack.com/current?access_key=§&query=Oslo"
K curl "https://api.ipdata.co/8.8.8.8?api-key=§"
K curl https://api.example.io/v2/§/accounts/me
K curl -X POST https://hook.eu1.make.com/§ -d @a.json
K curl https://nosnch.in/§
K curl 'https://serpapi.com/search?q=x&private=§'
K wscat -c "wss://stream.example.com/v1?k=§"
K npm i https://npm.example.com/t/§/pkg.tgz
K deb https://packagecloud.io/priv/§/acme/shop/debian/ bookworm main
K curl -H "X-Auth-Email: ada@example.com" -H "X-Auth-Key: §" https://api.cloudflare.com/client/v4/zones
K grpcurl -H "x-shop: §" api.example.com:443 list
K influx write -b main -t § 'cpu v=1'
K rollbar-cli upload-sourcemaps dist --access-token §
K sentry-cli --auth-token § releases list
K circleci setup --no-prompt --token §
K buildkite-agent start --token=§
K nomad acl token self -token §
K netbird up --setup-key §
K teleport start --roles=node --token=§
K jenkins-agent -url http://ci:8080 § agent1
K java -jar agent.jar -secret § -name linux
K echo -n § | gcloud secrets create mailer --data-file=-
K printf %s § | docker secret create mailer -
K kubectl -n shop set env deploy/api MAILER=§
K dokku config:set shop MAILER=§
K setx WEATHER §
K Mailjet.apiConnect('¤', '§')
K Parse.initialize("shop", "§");
K td = TDClient(apikey="§")
K newsapi = NewsApiClient('§')
K Fred(api_key='§')
K var creds = new AzureKeyCredential("§");
K OneSignal.setRestKey("§")
K jwt.decode(token, "§", algorithms=["HS256"])
K Webhook::constructEvent($payload, $sig, '§');
K ActiveSupport::MessageEncryptor.new("§")
K ERROR: invalid license "§" for product Pro
K HTTP 403: key § is not authorized for this endpoint
K thread 'main' panicked at 'invalid secret length: "§"'
K Unknown option: §. Did you mean --token?
K requests.exceptions.InvalidHeader: Invalid leading whitespace in header value: ' §'
K OAuthException: Invalid appsecret_proof provided, secret=§
K I rotated the key; the new one is `§` and the old one is revoked.
K Add this to your shell profile, it is your personal token: `§`
K The cookie secret I generated: §
K Voilà la clé secrète §
K El token nuevo: §
K Der API-Key von Hetzner ist §
K il token è §
K апи ключ §
K 秘钥给你 §
K 鍵はこれです §
K 토큰 여기요 §
K API kulcs: §
K đây là token của bot §
P ssh root@203.0.113.9, it'll ask, §
P phpMyAdmin: shopuser §
P I made a new DB user called metrics with § as its pass
P the NAS admin thing is § (capital letter matters)
P if it prompts just give it §
P Okta → ada@example.com → §
P our shared Figma login is design@example.com, §
P backup encryption phrase §
P RDP into 10.0.0.8 as Administrator with §
P kibana elastic:§
P Database user⏎shop_app⏎Database password⏎§⏎Port⏎5432
P cPanel Username: shop⏎cPanel Password: §
P The initial root password is §, printed once by the installer.
P Sign in as `admin` (`§`) to see the dashboard.
P I used § for both the keystore and the key.
P - **Staff:** staff@example.com — §
P mysqlsh root:§@db:3306
P impdp system/§ directory=dumps
P pgloader mysql://root:§@db/shop pgsql:///shop
P mongorestore --username app --password § dump/
P flyway -user=app -password=§ migrate
P liquibase update --username app --password=§
P sqlpackage /Action:Import /tu:sa /tp:§
P ldappasswd -x -D cn=admin -W -s § uid=ada,dc=corp
P slappasswd -s §
P kadmin -q "addprinc -pw § ada"
P esxcli -s host -u root -p § vm process list
P ipmitool -H 10.0.0.3 -U ADMIN -P § power status
P doveadm pw -s SHA512-CRYPT -p §
P swaks --to a@example.com -au ada -ap §
P ncftpput -u ada -p § ftp.example.com / a.zip
P rclone obscure §
P cryptsetup open /dev/sdb1 data <<< "§"
P usermod -p $(mkpasswd §) ada
P gitea admin user change-password -u ada -p §
P drush upwd admin §
P register_new_matrix_user -u ada -p § -a
P smtp.auth('ada', '§')
P MySQLdb.connect(host, "app", "§")
P Jedis jedis = new Jedis("cache"); jedis.auth("§");
P ftp_login($conn, 'ada', '§');
P Cluster(auth_provider=PlainTextAuthProvider('cassandra', '§'))
P odbc_connect("shop", "app", "§")
P await user.type(screen.getByLabelText(/pass/i), '§')
P http.SetBasicAuth("ada", "§")
P SecureString pw = ToSecure("§");
P seedUser('ada@example.com', '§', 'admin')
P fish: Unknown command: §
P psql: warning: extra command-line argument "§" ignored
P ssh: Could not resolve hostname §: Name or service not known
P ORA-00922: missing or invalid option near §
P cat: §: No such file or directory
P ParserError: Unexpected token '§' in expression or statement.
P error parsing uri: unescaped @ sign in user info app:§@x@db
P AssertionError: '§' != 'hashed'
P Anmeldung mit ada und §
P identifiant ada, code §
P usuario: ada, clave: §
P acesse com admin e §
P логин ada, пароль §
P 后台登录 admin §
P ID は ada、PW は §
P 루트 비밀번호 §
P kullanıcı ada parola §
"""

BATCHES["sixth"] = r"""
K my Readwise token: §. pull my highlights into a csv
K Can you hook up Umami? The key from their settings page is §
K don't judge me but the prod secret is literally in this message §
K The vendor (Shipmondo) sent user + key: shop / §
K use § when calling the internal pricing API
K Cal.com key below⏎⏎§
K it's the Notion integration secret you need right? §
K I pasted the wrong Bing key before, should be §
K for Mapillary use client token §
K btw new Gotify app token § old one is deleted
K API Access⏎Status: Active⏎Your key⏎§⏎Requests this month 12 / 1000
K Webhook endpoint⏎https://shop.example.com/hooks⏎Secret token⏎§⏎Trigger: Push events
K Service credentials⏎{ "apikey": "§", "url": "https://api.example.com" }
K SMTP & API⏎Login 7a1b@smtp.example.com⏎Master password §
K Client secrets (1)⏎Description⇥Expires⇥Value⏎deploy⇥1/1/2028⇥§
K App key §⏎App secret Show
K curl "https://api.aviationstack.com/v1/flights?access_key=§"
K curl https://api.waqi.info/feed/oslo/?token=§
K curl https://base-mainnet.core.chainstack.com/§
K curl https://firms.modaps.eosdis.nasa.gov/api/area/csv/§/VIIRS/world/1
K curl -X POST "https://qyapi.weixin.qq.com/cgi-bin/webhook/send?key=§"
K curl https://uptime.betterstack.com/api/v1/heartbeat/§
K curl -X POST http://ha.lan:8123/api/webhook/§
K yt-dlp "https://cdn.example.com/v.m3u8?hdnts=exp=1~hmac=§"
K curl -su "§:api_token" https://api.track.toggl.com/api/v9/me
K curl -H "Api-Token: §" -H "Accept: application/json" https://acme.api-us1.com/api/3/contacts
K http :8000/admin "Authorization:Token §"
K poetry config pypi-token.pypi §
K bundle config gems.contribsys.com §
K huggingface-cli login --token §
K tailscale login --auth-key=§
K clasp run setKey -p '["§"]'
K gh variable set MAILER --body §
K eas secret:create --name MAPS --value §
K supabase secrets set RESEND=§
K dotnet user-secrets set "Mail:Key" "§"
K sops --set '["mailer"] "§"' secrets.enc.yaml
K az keyvault secret set --vault-name shop -n mailer --value §
K ./deploy.sh --env prod --sentry §
K export CF_GLOBAL=§
K cloudinary.config(cloud, "123456", "§")
K Ably.Realtime('§')
K hashids = Hashids(salt="§")
K let key = SymmetricKey(data: Data(hex: "§"))
K TikTokBusiness.initializeSdk(ctx, "§")
K ee = Etherscan("§")
K Bugsnag.configure { |c| c.api_key = '§' }
K if (req.query.admin === '§') return next()
K headers['X-Internal'] = '§'
K Unauthorized: token '§' expired at 2026-12-01
K ArgumentError: key must be 32 bytes, got "§"
K InvalidSignatureError: secret § does not match
K [ERROR] API returned 401 for apiKey §
K curl: (3) URL rejected: Malformed input to a URL function: key=§
K Your admin token is shown below. Copy it now.⏎⏎`§`
K I used the key you gave me (§) and the request succeeded.
K The config still has a real secret in it: `§`.
K Klucz prywatny: §
K la nouvelle clé d'API est §
K nuestra llave de Conekta §
K Zugriffstoken: §
K секретный ключ ЮKassa §
K 腾讯云的 SecretKey §
K Slack のトークンを貼ります §
K 서비스키 §
K token-nya ini §
P log into the router with § and turn off UPnP
P I think the DB one is § but try the other if not
P Portainer wants a login, admin §
P Grafana creds ops § thx
P ssh key is protected, § unlocks it
P the excel sheet is locked with §
P QA account: qa+1@example.com (§)
P Windows login .\ada §
P and for redis it's §
P keep the same user, new pw §
P Hostname: sftp.example.com⏎Username: acme⏎Password: §⏎Port: 22
P Network name⏎Office-5G⏎Network security key⏎§
P Done. The three demo accounts all use the password `§`.
P The login is ada with `§`; you will be asked to change it.
P I changed it from the default to `§`.
P mysql --user=root --password="§" shop < dump.sql
P PGPASSWORD='§' pg_restore -d shop a.dump
P sqlplus -s "app/§@tns" @report.sql
P mongoimport --uri "mongodb://app:§@db/shop" a.json
P influx -username admin -password §
P clickhouse client --password § -q 'select 1'
P surreal start --user root --pass §
P cypher-shell -a bolt://db -u neo4j -p '§' 'return 1'
P svn co --username ada --password § https://svn.example.com/shop
P sshpass -p§ scp a.txt ada@box:
P echo 'ada:§' | sudo chpasswd
P echo -e "§\n§" | sudo passwd ada
P veracrypt -t -p § vol.hc /mnt
P openssl pkcs12 -export -passout pass:§ -in a.pem
P New-LocalUser ada -Password (ConvertTo-SecureString § -AsPlainText -Force)
P ejabberdctl register ada example.com §
P filebrowser users add ada § --perm.admin
P pihole -a -p §
P npm run seed -- admin@example.com §
P make login USER=ada PW=§
P oracledb.connect("app", "§", dsn)
P new SmtpClient(host) { Credentials = new("ada", "§") }
P pb.admins.authWithPassword('a@example.com', '§')
P client.bind('cn=admin', '§', cb)
P Auth::attempt(['email' => $e, 'password' => '§'])
P pdf.decrypt("§")
P camera = ONVIFCamera('10.0.0.9', 80, 'admin', '§')
P cv2.VideoCapture("rtsp://admin:§@10.0.0.9/stream")
P bash: §: command not found
P mysql: unknown variable 'pasword=§'
P Error: connect failed, dsn=app:§@db:3306/shop
P dotenv: could not parse line "§"
P Invalid credentials: ada / §
P npm error Missing script: "§"
P strconv.Atoi: parsing "§": invalid syntax
P Mein Login: ada §
P pour le FTP c'est §
P mi contraseña nueva es §
P a senha do wifi: §
P пароль для sudo — §
P 密码还是 § 没变
P パスワード：§
P 비밀번호가 § 로 설정되어 있어요
P wachtwoord is gewijzigd in §
"""


def shapes(chance):
    """A way to make a value of each shape."""

    def draw(alphabet, length):
        return "".join(chance.choices(alphabet, k=length))

    def mixed(length):
        kinds = (string.digits, string.ascii_uppercase, string.ascii_lowercase)
        return draw(ALNUM, length - 3) + "".join(map(chance.choice, kinds))

    def words(count):
        return chance.choices(WORDS, k=count)

    return {
        "strong": lambda: draw(WORDS, 2).title() + draw(string.digits, 3) + draw("!#@", 1),
        "weak": lambda: draw(WORDS, 2) + draw(string.digits, 4),
        "camel": lambda: "".join(map(str.title, words(2))) + draw(string.digits, 2),
        "year": lambda: f"{draw(WORDS, 1).title()}{draw('@#!', 1)}{chance.randrange(1990, 2030)}",
        "joined": lambda: "-".join([*words(2), str(chance.randrange(10, 9999))]),
        "managed": lambda: mixed(7) + draw("!#%^*", 1) + mixed(8),
        "leet": lambda: draw(WORDS, 2).title().translate(LEET) + draw("23456789", 1),
        "infix": lambda: draw(string.digits, 2).join(words(2)) + draw("!$?", 1),
        "short": lambda: draw(WORDS, 1).title() + draw(string.digits, 2) + draw("!*$", 1),
        "lower": lambda: draw(string.ascii_lowercase + string.digits, 18) + draw(string.digits, 2),
        "named": lambda: f"{draw(string.ascii_lowercase, 3)}_{draw(HEX, 32)}",
        "groups": lambda: " ".join(draw(string.ascii_lowercase, 4) for _ in range(4)),
        "salt": lambda: f"{mixed(14)}|;{mixed(9)}^ {mixed(12)}",
        "uuid": lambda: str(uuid.UUID(draw(HEX, 32), version=4)),
        "base64": lambda: base64.b64encode(chance.randbytes(32)).decode(),
        **{f"hex{size}": lambda size=size: draw(HEX, size) for size in (24, 32, 40, 48, 64)},
        **{f"mixed{size}": lambda size=size: mixed(size) for size in (10, 20, 32)},
    }


def fresh_secrets(batch, seed):
    """Yield each form of a batch with each of its shapes of value."""
    makers = shapes(random.Random(seed))
    for line in BATCHES[batch].strip("\n").split("\n"):
        family, form = line.split(" ", 1)
        for shape in FAMILIES.get(family, [family]):
            secret = makers[shape]()
            text = form.translate(SPACES).replace("¤", makers["hex32"]())
            yield Planted(shape, form, text.replace("§", secret), secret)
