package cluster

import (
	"encoding/binary"
	"hash/crc32"
	"os"
	"reflect"
	"strings"
	"testing"

	"chuhe/data"
	"chuhe/game"
	"chuhe/game/all"
	"chuhe/internal/learn/replay"
	"chuhe/internal/learn/selfplay"
	"chuhe/internal/testing/errtest"
)

func golden(t testing.TB, name string) []byte {
	content, err := os.ReadFile("testdata/" + name)
	Check(t, err)
	return content
}

func goldenBatch() *batch {
	played := func(result game.Result) *data.Game {
		plies := []data.Ply{{Move: 0x2724}, {Move: 0x9776, Value: 0.25, Policy: data.Certain(0x9776)}}
		return &data.Game{Plies: plies, Result: result, Ending: data.Resigned, Source: data.Gate, Generation: 6}
	}
	return &batch{
		origin: origin{"RUN", data.Label{Game: "xiangqi", Rules: game.Rules{Repetition: game.Asian, NoCaptureLimit: 120}}},
		Name:   "attic", Threads: 8, Trials: []trialID{{"LEARNER", 7}}, games: []*data.Game{played(game.FirstWins), played(game.SecondWins)},
	}
}

func TestGoldenBatch(t *testing.T) {
	content, err := goldenBatch().encode()
	Check(t, err)
	for _, content := range [][]byte{golden(t, "v1.batch"), content} {
		if b, err := parseBatch(content); err != nil || !reflect.DeepEqual(b, goldenBatch()) {
			t.Errorf("got %+v and %v, want %+v", b, err, goldenBatch())
		}
	}
}

func FuzzBatch(f *testing.F) {
	content, want := golden(f, "v1.batch"), goldenBatch().origin
	gameType, err := all.Find(want.Game, want.Rules)
	Check(f, err)
	f.Add(content[:len(content)-crc32.Size])
	f.Fuzz(func(t *testing.T, content []byte) {
		// A right checksum lets the fuzzer past it.
		b, err := parseBatch(binary.LittleEndian.AppendUint32(content[:len(content):len(content)], crc32.ChecksumIEEE(content)))
		if err != nil || b.check(want, gameType) != nil {
			return
		}
		window := replay.NewWindow(gameType, 1000, replay.Targets{SearchWeight: 0.5})
		for _, g := range b.games {
			Check(t, window.Add(g))
		}
	})
}

func TestGoldenPlan(t *testing.T) {
	text := string(golden(t, "v1.plan.json"))
	p, config, err := parsePlan([]byte(text))
	Check(t, err)
	if p.Run != "RUN" || config.Seed != 5 || *p.Gate != (selfplay.Setup{Seed: 5, OpeningPlies: 4}) || *p.Candidate != (objectRef{"bb", "B", 3}) {
		t.Errorf("got %+v, want the plan in testdata/v1.plan.json", p)
	}
	for reason, change := range map[string][2]string{
		"format version 2":  {`"version": 1`, `"version": 2, "more": 1`},
		`unknown field "Up`: {"OpeningPlies", "Upcoming"},
		`"sead" is unknown`: {"seed = ", "sead = "},
		"without a gate":    {`"gate"`, `"selfplay"`},
	} {
		_, _, err := parsePlan([]byte(strings.Replace(text, change[0], change[1], 1)))
		errtest.Want(t, err, reason)
	}
}

func FuzzPlan(f *testing.F) {
	f.Add(golden(f, "v1.plan.json"))
	f.Fuzz(func(t *testing.T, text []byte) {
		if _, config, err := parsePlan(text); err == nil {
			Check(t, config.Validate())
		}
	})
}

func TestAddresses(t *testing.T) {
	// Each is embedded, on loopback and unencrypted, or not.
	for text, want := range map[string][3]bool{
		"127.0.0.1:4222":                        {true, true, false},
		"[::1]:0":                               {true, true, false},
		":4222":                                 {true, false, false},
		"nats://localhost:4222/":                {false, true, true},
		"tls://localhost:4222":                  {false, true, false},
		"nats://localhost:1,nats://b.example:1": {false, false, false},
		"nats://b.example:1,nats://localhost:1": {false, false, false},
	} {
		if a, err := ParseAddress(text, ""); err != nil || [3]bool{a.embedded, a.loopback, a.plain} != want {
			t.Errorf("%s: got %#v and %v, want embedded, loopback and plain to be %v", text, a, err, want)
		}
	}
	if a, err := ParseAddress("nats://localhost:1", strings.Repeat("AB:", 31)+"AB"); err != nil || a.plain || a.fingerprint != strings.Repeat("ab", 32) {
		t.Errorf("got %#v and %v, want TLS and the fingerprint in plain lower-case hex", a, err)
	}
	for text, reason := range map[string]string{
		"4222": "not HOST:PORT", "host:99999": "not HOST:PORT", "ws://host:80": "does not begin with", "nats://me:hush@host:1": "no user or password",
	} {
		_, err := ParseAddress(text, "")
		if errtest.Want(t, err, reason); err != nil && strings.Contains(err.Error(), "hush") {
			t.Errorf("%v shows the password", err)
		}
	}
	_, err := ParseAddress("host:1", "abc123")
	errtest.Want(t, err, "not 64 hexadecimal digits")
}

func FuzzAddress(f *testing.F) {
	f.Add("nats://127.0.0.1:1,tls://[::1]:2", "")
	f.Fuzz(func(t *testing.T, text, fingerprint string) {
		if a, err := ParseAddress(text, fingerprint); err == nil && a.plain && (!a.loopback || a.embedded || fingerprint != "") {
			t.Errorf("%#v goes unencrypted", a)
		}
	})
}
