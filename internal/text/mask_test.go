package text

import (
	"encoding/base64"
	"math/rand/v2"
	"strings"
	"testing"
)

const random = "q7Zp2LmX9vB4nR8sT1wY6kD3hF5jG0aC"

// In each of these, the text between « and » is the secret.
var secrets = []string{
	"use «sk-" + random + "».",
	"用«ghp_" + random + "»登录",
	"«sk-" + "0123456789abcdef0123456789abcdef»",
	"«AKIA" + "ABCDEFGHIJKLMNOP»",
	"«xoxb-" + "1234-5678-abcdefghijkl»",
	"it is «" + random + "»",
	"aws says «q7Zp2LmX9/vB4nR8sT1wY6k+D3hF5jG0aCx7TbQe» ok",
	"«" + random + "Zz==»",
	"https://example.com/hooks/«" + random + "»/edit",
	"DB_PASSWORD=«letmein» next",
	"DB_PASS=«letmein»",
	"export MYSQL_PWD='«a b»'",
	"smtp.pass = «letmein»",
	"the password is «hunter2», ok",
	"set the password to «hunter2»",
	"password: «!hunter2»",
	"password: «letmein»\r\nuser: root",
	"**Password:** «letmein»",
	"**Password**: `«let me in»`",
	`password="«a,b;c»" next`,
	`password="«a\"b»" next`,
	"password=«a,b;c» next",
	"'password' => '«letmein»',",
	`$db["password"] = "«letmein»";`,
	`{\"password\":\"«letmein»\"}`,
	`{"apiKey": "«abc123def456»"}`,
	"ENCRYPTION_KEY=«0123456789abcdef0123»",
	`password: "«correct horse»"`,
	"密码是«abc123»，别外传",
	"密碼：«letmein»",
	"Authorization: Bearer «abcd1234efgh5678»",
	"Authorization: Basic «Ym9iOnNlY3JldA==»",
	"postgres://bob:«s3cr@t»@db:5432/x",
	"redis://:«letmein»@cache",
	"mysql -u root -p«letmein» shop",
	"mysqldump -p'«let me»' shop",
	"psql --password «letmein» --host db",
	"sshpass -p «letmein» ssh -p 22 host",
	"redis-cli -h cache -a «letmein» ping",
	"curl -u bob:«letmein» localhost",
	"curl --user bob:«letmein» localhost",
	"unzip -P «letmein» a.zip",
	"mysql -u root \\\r\n  -p«letmein»",
	"postgres://bob:«let/me»@db/x",
	"postgres://bob:«letmein»@db/x?user=a@b",
	"DB_PASSWORD_PROD=«letmein»",
	"PASSWORD2＝«letmein»",
	"密码：\u3000«letmein»",
	"密码改成了«abc123»",
	"the password for staging is «Kx7mQ2vb9»",
	"| password | «Admin@2031» |",
	"Password:\r\n  «Kx7mQ2vb9»",
	"- name: DB_PASSWORD\n  value: «Kx7mQ2vb9»",
	"user: bob\npass: «Kx7mQ2vb9»",
	"CREATE USER bob IDENTIFIED BY '«Kx7mQ2vb9»'",
	"Cookie: session=«0f3a9c1e7b5d2f4a6c8e0b1d3f5a7c9e»",
	"账号 admin / «Kx7mQ2vb9»",
	"a «-----BEGIN RSA PRIVATE KEY-----\nMIIB\n-----END RSA PRIVATE KEY-----» b",
	"a «-----BEGIN OPENSSH PRIVATE KEY-----\nb3BlbnNz»",
}

var ordinary = []string{
	"never log the password or token",
	"the password is required",
	"the password is UTF-8",
	"password: must be hashed",
	"password: string;",
	"password = os.getenv('DB_PASSWORD')",
	"token: $GITHUB_TOKEN",
	"max_token=4096",
	"PWD=/home/app",
	"use sk-learn and npm_config_registry",
	"never edit ASIA_PACIFIC_REGION_1",
	"use basic ES2015-compatible syntax",
	"keep the token ES2015-compatible",
	"commit 3f786850e387550fdab836ed7e6dc881de23001b",
	"id 123e4567-e89b-12d3-a456-426614174000",
	"http://localhost:8080/a@b",
	"TestParseHTTP2HeadersWithUTF8ValuesAndTrailers",
	"src/components/UserProfileV2/HTTPClient/useGetUserByID",
	"docs/API_REFERENCE_V2/README_ZH_CN/ui/db/setup",
	"the primary key is user_id_2",
	"--- PASS: TestParse2 (0.01s)",
	"first pass: refactor2",
	"bypass=always",
	"mysql -u root -p shop",
	"mysql is up\nmkdir -pv build",
	"the --password flag is gone",
	"密码必须加密保存",
	"PASSWORD_MIN_LENGTH=12",
	"check the password in UserV2Controller",
	"hash the password with PBKDF2SHA256 or bcrypt@5",
	"the login broke in 3f786850e",
	"count each token with o200k_base for Qwen3-32B",
	"the key is in Zx81kQ2v.pem",
	"file:///C:/Users/bob@work/notes",
}

func TestMaskHidesSecrets(t *testing.T) {
	for _, marked := range secrets {
		before, rest, _ := strings.Cut(marked, "«")
		hidden, after, _ := strings.Cut(rest, "»")
		if got, want := Mask(before+hidden+after), before+Masked+after; got != want {
			t.Errorf("Mask of %q = %q", marked, got)
		}
	}
}

func TestMaskLeavesOrdinaryText(t *testing.T) {
	for _, s := range ordinary {
		if got := Mask(s); got != s {
			t.Errorf("Mask(%q) = %q", s, got)
		}
	}
}

func TestMaskFindsNearlyAllRandomKeys(t *testing.T) {
	const keys = 5000
	source := rand.NewChaCha8([32]byte{1})
	missed := 0
	for range keys {
		raw := make([]byte, 30)
		_, _ = source.Read(raw)
		if Mask("try "+base64.StdEncoding.EncodeToString(raw)+" now") != "try "+Masked+" now" {
			missed++
		}
	}
	t.Logf("%d of %d keys were not masked whole", missed, keys)
	if missed > keys/100 {
		t.Fail()
	}
}

func FuzzMask(f *testing.F) {
	for _, s := range append(secrets, ordinary...) {
		f.Add(strings.NewReplacer("«", "", "»", "").Replace(s))
	}
	f.Fuzz(func(t *testing.T, s string) {
		masked := Mask(s)
		for kept := range strings.SplitSeq(masked, Masked) {
			if !strings.Contains(s, kept) {
				t.Errorf("Mask(%q) made up %q", s, kept)
			}
		}
	})
}

func BenchmarkMask(b *testing.B) {
	for name, unit := range map[string]string{
		"prose":   "Fix the bug in the parser, and do not change the public API. ",
		"names":   "key:auth:",
		"prefix":  "npm_a.",
		"slashes": "a/",
	} {
		s := strings.Repeat(unit, 1<<20/len(unit))
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(s)))
			for b.Loop() {
				Mask(s)
			}
		})
	}
}
