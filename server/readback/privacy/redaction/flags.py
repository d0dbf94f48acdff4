"""Passwords on the command lines of programs whose flags do not say so."""

from readback.privacy.redaction.rule import QUOTE, QUOTED, Rule
from readback.privacy.redaction.values import unless_stand_in

_ARGUMENT = rf"""(?:{QUOTED}|(?P<secret>(?:[^\s"'`;|\\-]|\\\S)(?:[^\s"'`;|\\]|[;|\\']\w)*+))"""
# The rest of one command, over continued lines, up to a space before an argument.
_LATER = r"(?:[^\r\n\v|&;]|[|&;](?=\w)|\\\r?\n|\\\v\v){0,400}?[ \t]"
_USER = r"""[^\s"':%,]{0,128}+"""


def _command(cues: str, before: str, hides: str, keeps: str, gate: str = "") -> Rule:
    """A rule for the argument that `before` leads up to, after one of the programs in `cues`."""
    pattern = rf"(?<![A-Za-z\d.])[\w.-]++{before}{_ARGUMENT}"
    gate = gate or r"(?<!\.)[\w.-]{1,32}+ (?:.{0,400} )?(?:-[\w-]|\\)"
    return Rule("password", cues, pattern, hides, keeps, gate, unless_stand_in)


def _user_and_password(cues: str, flags: str, divider: str, hides: str, keeps: str) -> Rule:
    pattern = (
        rf"[\w.-]++{_LATER}(?:{flags})[ =]?(?:(?P<open>{QUOTE}){_USER}{divider}"
        rf"(?P<secret>[^\r\n]{{1,256}}?)(?P=open)|{_USER}{divider}{_ARGUMENT})"
    )
    gate = rf"\w++ [\s\S]{{0,400}}?(?<!\S)(?:{flags})"
    return Rule("password", cues, pattern, hides, keeps, gate, unless_stand_in)


# fmt: off
RULES = (
    _command("mysql mysqldump mysqladmin mysqlimport mysqlcheck mysqlsh mariadb 7z 7za rar unrar",
             rf"{_LATER}-p(?!ort\b|assword\b)",
             "mysql -u root -p«hunter2» shop", "mysql -u root -p shop"),
    _command("sshpass", r"(?:[ ]-[ve])?[ ]-p[ ]?",
             "sshpass -p '«open sesame»' ssh -p 22 box", "sshpass -e ssh -p 22 box"),
    _command("mongo mongosh mongodump mongorestore mongoexport mongoimport cqlsh cypher influx"
             " mysql xfreerdp rdesktop useradd usermod twine",
             rf"(?<!mysql(?![ ].{{0,200}}-p[ ]\S{{0,64}}[a-z][\d!@#])){_LATER}-p[ ](?![\d:.]+\s)",
             "mongosh -u bob -p «hunter2»", "docker run --name mongo -p 27017:27017 mongo"),
    _command("login", rf"(?<=[a-z][ ]login){_LATER}-p[ =]",
             "docker login -u bob -p «hunter2» example.com", "docker login -p $TOKEN"),
    _command("redis valkey keydb", rf"(?<=-cli){_LATER}(?:-a|AUTH|auth)[ ]",
             "redis-cli -h cache -a «hunter2» ping", "redis-cli -p 6379 ping",
             gate=r"\w+-cli"),
    _command("sqlcmd bcp osql isql tsql zip unzip ipmitool mosquitto", rf"{_LATER}-P[ ]?",
             "sqlcmd -U sa -P «hunter2»", "unzip -p logs.zip app.log"),
    _command("ldapsearch ldapadd ldapmodify ldapdelete ldappasswd ldapwhoami", rf"{_LATER}-w[ ]?",
             "ldapsearch -D cn=admin -w «hunter2»", "ldapsearch -W -D cn=admin"),
    _command("security",
             rf"[ ](?:add-\w+-password|\w+-keychain|import|set-key-[\w-]+){_LATER}-[wpPk][ ]",
             "security add-generic-password -s app -w «hunter2»",
             "security find-generic-password -w -s app"),
    _command("openssl", rf"{_LATER}(?:-k[ ]|-pass\w*[ ]pass:|passwd(?:[ ]-\w+)*+[ ])",
             "openssl enc -aes256 -pass pass:«hunter2»", "openssl rsa -passin env:PASSWORD"),
    _command("keygen", rf"{_LATER}-[NP][ ]",
             "ssh-keygen -N '«open sesame»'", "ssh-keygen -N '' -f key"),
    _command("htpasswd", r"[ ](?:-\w*n\w*(?<=b\w*)|-\w*b\w*(?:[ ]-\w+)*+[ ]\S+)[ ]\S+[ ]",
             "htpasswd -bc users bob «hunter2»", "htpasswd -c users bob"),
    _command("rabbitmqctl", r"[ ](?:add_user|change_password|authenticate_user)[ ]\S+[ ]",
             "rabbitmqctl add_user bob «hunter2»", "rabbitmqctl delete_user bob", gate=r"\w+ "),
    _command("nmcli mysqladmin", rf"{_LATER}(?:password|[\w-]+\.psk)[ ]",
             "nmcli dev wifi connect Home password «swordfish»", "nmcli dev wifi list",
             gate=r"\w+ "),
    _command("passphrase", r"(?<=wpa_passphrase)[ ](?:\"[^\"]+\"|\S+)[ ]",
             "wpa_passphrase Home «swordfish»", "wpa_passphrase Home < file", gate=r"(?<=wpa_)"),
    _command("sudo passwd vncpasswd smbpasswd kinit", rf"(?:(?<!sudo)|[ ]-\w?S){_LATER}<<<[ ]?",
             "sudo -S true <<< «hunter2»", "sudo -S true <<< $PASSWORD", gate=r".{1,400}?<<<"),
    _command("expect", r"[^\r\n]{0,64}?assword[^\r\n]{0,8}\s{0,16}send[ ](?:--[ ])?",
             'expect "Password:"; send "«hunter2\\r»"', 'expect "Name:"; send "bob"',
             gate=r".{0,70}assword"),
    _command("plink pscp psftp putty", rf"{_LATER}-pw[ ]",
             "plink bob@box -pw «swordfish»", "plink -P 22 bob@box"),
    _command("xfreerdp wfreerdp cmdkey schtasks", rf"{_LATER}/(?i:p:|pass:|rp[ ])",
             "xfreerdp /v:box /u:bob /p:«swordfish»", "xfreerdp /v:box /port:3389",
             gate=r".{1,400}? /"),
    _command("db2", rf"{_LATER}(?i:user[ ]\S+[ ]using)[ ]",
             "db2 connect to shop user bob using «swordfish»", "db2 connect to shop",
             gate=r"db2 "),
    _command("snmpwalk snmpget snmpset snmpbulkwalk", rf"{_LATER}-[AXc][ ](?!public)",
             "snmpwalk -v3 -u bob -A «swordfish» box", "snmpwalk -v2c -c public box"),
    _command("mc", r"[ ](?:alias[ ]set|config[ ]host[ ]add)(?:[ ]\S+){3}[ ]",
             "mc alias set store https://s3.example.com bob «swordfish»", "mc alias list store",
             gate=r"mc [ac]"),
    _command("net", r"[ ]user[ ]\S+[ ](?![/*])",
             "net user bob «hunter2» /add", "net user bob /delete", gate=r"net user"),
    _command("securestring", r"(?<=To-SecureString)(?:[ ]-(?:String|AsPlainText|Force))*+[ ]",
             "ConvertTo-SecureString '«hunter2»' -AsPlainText", "ConvertTo-SecureString $plain",
             gate=r"\w+ "),
    _command("secret", rf"(?<=gh[ ]secret)[ ]set{_LATER}(?:-b|--body)[ =]?",
             "gh secret set DEPLOY --body «hunter2»", "gh secret set DEPLOY < file",
             gate=r"(?<=gh )"),
    _command("secret", rf"{_LATER}--(?:secret-string|value)[ =]",
             "aws secretsmanager create-secret --name db --secret-string «hunter2»",
             "aws secretsmanager describe-secret --secret-id db", gate=r"secret(?:-value| set)? -"),
    _command("literal", r"(?<=create[ ]secret[ ][\s\S]{1,600}--from-literal)[ =][\w.-]+=",
             "kubectl create secret generic db --from-literal=url=«hunter2»",
             "kubectl create configmap app --from-literal=level=debug", gate=r"(?<=from-)"),
    _command("vault ngrok",
             r"[ ](?:login|operator[ ]unseal|(?:config[ ]add-)?authtoken)[ ](?=\S*\d)",
             "vault login «s.abc123»", "vault login -method=oidc", gate=r"\w+ [loca]"),
    _user_and_password("curl http https xh",
                       "-[a-zA-Z]{0,4}u|-U|--user|--proxy-user|-a|--auth", ":",
                       "curl -u bob:«hunter2» example.com", "curl -u bob:$TOKEN example.com"),
    _user_and_password("lftp", "-u", ",", "lftp -u bob,«hunter2» box", "lftp -u bob box"),
    _user_and_password("smbclient rpcclient", "-U|--user", "%",
                       "smbclient //box/share -U bob%«hunter2»", "smbclient -U bob //box/share"),
    Rule("password", "sqlplus sqlldr expdp impdp oracle",
         r"(?:oracle:thin:|(?!oracle)\w+[ ](?:-\w+[ ])?)\w+/"
         # The password may itself hold an @.
         r"(?P<secret>[^\s@]++(?:@(?=[^\s@]{0,64}+@|\d++(?!\S))[^\s@]*+){0,4})",
         "sqlplus scott/«tiger@1»@orcl", "sqlplus / as sysdba",
         gate=r"[a-z]+ [\w -]{1,64}/|oracle:", pick=unless_stand_in),
    Rule("password", "echo printf",
         rf"\w+[ ](?:-\w+[ ]|'%s'[ ])?(?:(?:{QUOTE})?\w+:(?P<secret>[^\s\"'|]+)(?:{QUOTE})?"
         rf"(?=[ ]?\|[ ]?(?:sudo[ ])?(?:chpasswd|base64))|{_ARGUMENT}(?=[ ]?\|[^|\r\n\v]{{0,200}}?"
         r"(?:sudo[ ]-\w?S|-stdin|--with-token|secrets?[ ](?:put|set|create)|\bkinit)"
         r"|[ ]?>[ ]?\S{0,200}?(?:pass(?:word|wd)?|secret|token)(?:\.txt)?(?![\w./-])))",
         "echo «hunter2» | sudo -S true; echo 'bob:«swordfish»' | chpasswd",
         "echo $TOKEN | docker login --password-stdin",
         gate=r"[^|>\n]{5,300}+[|>].{0,200}?(?:sudo|pass|base64|-stdin|token|secret|kinit)",
         pick=unless_stand_in),
)
# fmt: on
