package mask

import (
	"encoding/base64"
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"kumi/lib/config"
	"kumi/lib/scripttest"
	"kumi/lib/secret"
)

const (
	token    = "q7Zr2LmX9vKd4TbN8wYc1HsF6gJp3AeU"
	password = `p@ss "w0rd"/&<é>+1`
)

func write(t testing.TB, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

// gathered has only the secrets of one .env, and none of whoever runs the test.
func gathered(t testing.TB, env string) (*Secrets, string) {
	t.Helper()
	for _, pair := range os.Environ() {
		if name, value, _ := strings.Cut(pair, "="); secret.IsVariable(name, value) || strings.HasPrefix(name, "XDG_") {
			t.Setenv(name, "")
		}
	}
	t.Setenv("HOME", t.TempDir())
	root := t.TempDir()
	write(t, root+"/service/.env", env)
	secrets := Gather(t.Context(), &config.Settings{}, []string{root})
	secrets.Refresh()
	return secrets, root
}

func TestSettingsStayAndSecretsGo(t *testing.T) {
	const settings = `PORT=3000
NODE_ENV=production
DEBUG=true
APP_NAME="My Shop"
AWS_REGION=us-east-1
MODEL=claude-sonnet-4-5-20250929
UPSTREAM=db12345.internal.example.com
BASE=https://example.com/api/v2
MAIL_FROM=shop2024@example.com
KEY_FILE=/etc/shop/key.pem
TOKEN_TTL=3600000
ALIAS_SECRET=${OTHER}
DB_USER=shopkeeper
`
	secrets, _ := gathered(t, settings+`DB_PASSWORD=shopkeeper
POSTGRES_PASSWORD=postgres
CARD_PIN=4711
ADMIN_PASS=swordfish
FOO=hunter2!X
BAR=`+token+`
DATABASE_URL=postgres://shop:s3cr3t%21pw@db:5432/shop
`)
	for text, want := range map[string]string{
		settings:                        settings,
		"postgres 4711 shopkeeper\n":    "postgres 4711 shopkeeper\n",
		"POSTGRES_PASSWORD=postgres\n":  "POSTGRES_PASSWORD=[kumi-masked:POSTGRES_PASSWORD]\n",
		`{"CARD_PIN": "4711"}`:          `{"CARD_PIN": "[kumi-masked:CARD_PIN]"}`,
		"a swordfish, hunter2!X.":       "a [kumi-masked:ADMIN_PASS], [kumi-masked:FOO].",
		token[:25] + "…\n":              "[kumi-masked:BAR]" + token[24:25] + "…\n",
		"//shop:s3cr3t%21pw@db:5432/\n": "//shop:[kumi-masked:DATABASE_URL]@db:5432/\n",
		"s3cr3t!pw\n":                   "[kumi-masked:DATABASE_URL]\n",
		"fish and a swor":               "fish and a swor",
	} {
		if got := secrets.Text(text); got != want {
			t.Errorf("%q became %q", text, got)
		}
	}
	if !secrets.IsSecret("COPY", "-H "+token) || !secrets.IsSecret("MY_TOKEN", "abc") || secrets.IsSecret("PORT", "3000") {
		t.Error("IsSecret goes neither by value nor by name")
	}
}

func TestWordsOfTheSourceStay(t *testing.T) {
	lines := strings.Fields(`PYTHON=python3 ENCODING=utf8mb4 TARGET=aarch64-unknown-linux-gnu QUEUE=background_jobs_default
		RUST_LOG=info,hyper=warn DATE_FMT=%Y-%m-%d COLOR=#ff00aa TOKEN_HEADER=Authorization SESSION_COOKIE=session AUTH=disabled`)
	secrets, _ := gathered(t, strings.Join(lines, "\n")+"\nA=a8f3k2m9\nB=Hunter22\nC=correcthorsebatterystaple\nPASS=hunter2\n")
	for _, line := range lines {
		_, value, _ := strings.Cut(line, "=")
		if text := "use " + value + " here\n"; secrets.Text(text) != text {
			t.Errorf("%q became %q", text, secrets.Text(text))
		}
	}
	got := secrets.Text("PYTHON=python3 a8f3k2m9 Hunter22 correcthorsebatterystaple hunter2\n")
	if got != "PYTHON=[kumi-masked:PYTHON] [kumi-masked:A] [kumi-masked:B] [kumi-masked:C] [kumi-masked:PASS]\n" {
		t.Errorf("the rest became %q", got)
	}
}

func TestEncodings(t *testing.T) {
	secrets, _ := gathered(t, "PASSWORD='"+password+"'\n")
	inJSON, _ := json.Marshal(password)
	texts := []string{password, url.QueryEscape(password), url.PathEscape(password), string(inJSON), `p@ss \"w0rd\"/&<\u00e9>+1`}
	for _, user := range []string{"", "a:", "ab:", "abc:"} {
		texts = append(texts, base64.StdEncoding.EncodeToString([]byte(user+password+"\n")))
	}
	for _, text := range texts {
		if got := secrets.Text(text + "\n"); len(strings.Replace(got, secret.Mask("PASSWORD"), "", 1)) > 12 {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func longValue(random scripttest.Random) string {
	data := make([]byte, 150)
	for i := range data {
		data[i] = byte(random.IntN(256))
	}
	encoded := base64.StdEncoding.EncodeToString(data)
	return "-----BEGIN PRIVATE KEY-----\n" + encoded[:64] + "\n" + encoded[64:128] + "\n" + encoded[128:] + "\n-----END PRIVATE KEY-----"
}

func TestAnySplitGivesTheSameText(t *testing.T) {
	random := scripttest.NewRandom()
	long := longValue(random)
	secrets, _ := gathered(t, "A="+token+"\nPASSWORD='"+password+"'\nLONG=\""+long+"\"\nMY_PIN=q7Z\n")
	for range 2000 {
		text := "«" + random.Text(12, token, password, long, "MY_PIN=q7Z", token[:9], "MY_", " ", "\n", "é", "[", "word") + "»\n"
		want := secrets.Text(text)
		for _, value := range []string{token, password, long[28:60], "MY_PIN=q7Z"} {
			if strings.Contains(want, value) {
				t.Fatalf("%q became %q", text, want)
			}
		}
		stream, got := secrets.Stream(), ""
		for _, piece := range random.Split(text) {
			got += stream.Next(piece)
		}
		if held := stream.End(); held != "" || got != want || !utf8.ValidString(got) {
			t.Fatalf("%q became %q and %q in pieces, and %q whole", text, got, held, want)
		}
	}
}

func TestCutsShowAtMostAFewBytes(t *testing.T) {
	long := longValue(scripttest.NewRandom())
	secrets, _ := gathered(t, "A="+token+"\nLONG=\""+long+"\"\n")
	const marker = "\n[9 of 99999 bytes left out; the whole output is in output-1.txt]\n"
	for _, value := range []string{token, long} {
		for cut := 1; cut < len(value); cut++ {
			head, tail := "«"+value[:cut], value[cut:]+"»"
			first, second, preview := secrets.Stream(), secrets.Stream(), secrets.Stream()
			for how, got := range map[string]string{
				"two results": secrets.Text(head) + secrets.Text("other\n")[6:] + secrets.Text(tail),
				"two streams": first.Next(head) + first.End() + second.Next(tail) + second.End(),
				"an excerpt":  strings.Replace(secrets.Text(head+marker+tail), marker, "", 1),
				"samples":     preview.Next(sampling + "]\n")[len(sampling)+2:] + preview.Next(head+"\n") + preview.Next(tail+"\n"),
			} {
				left := strings.NewReplacer(secret.Mask("A"), "", secret.Mask("LONG"), "", "«", "", "»", "", "\n", "").Replace(got)
				if len(left) >= least {
					t.Errorf("%s, cut at %d: %q", how, cut, got)
				}
			}
		}
	}
}

func TestAPromptIsNotHeldBack(t *testing.T) {
	secrets, _ := gathered(t, "CARD_PIN=4711\n")
	stream := secrets.Stream()
	if got := []string{stream.Next("Enter CARD_PIN: "), stream.Next("47"), stream.Next("11\n")}; strings.Join(got, "|") != "Enter CARD_PIN: ||[kumi-masked:CARD_PIN]\n" {
		t.Errorf("%q", got)
	}
}

func TestRefresh(t *testing.T) {
	secrets, root := gathered(t, "TOKEN=first-value\n")
	write(t, root+"/service/.env", "TOKEN=other-value\n")
	write(t, root+"/.env.local", "NEW_TOKEN=third-value\n")
	write(t, root+"/.env.example", "TOKEN=shown-value\n")
	secrets.Refresh()
	if got := secrets.Text("first-value other-value third-value shown-value\n"); got != "[kumi-masked:TOKEN] [kumi-masked:TOKEN] [kumi-masked:NEW_TOKEN] shown-value\n" {
		t.Error(got)
	}
}

func BenchmarkStep(b *testing.B) {
	secrets, _ := gathered(b, "A="+token+"\nLONG=\""+longValue(scripttest.NewRandom())+"\"\nDB_PASSWORD=postgres\n")
	text := strings.Repeat("ok  \tshop/internal/orders\t0.012s\n", 500)[:16<<10]
	for b.Loop() {
		secrets.Refresh()
		secrets.Text(text)
	}
}
