package record

import (
	"encoding/binary"
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
)

func wide(text string) []byte {
	encoded, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune(text)))
	return encoded
}

// cbrFile writes a won rook ending: a red rook on a0, and kings on e0 and d9. Each node is its flags, its squares and a comment.
func cbrFile(mover byte, nodes ...string) string {
	file := make([]byte, 2214)
	copy(file, "CCBridge Record\x00")
	copy(file[1076:], wide("甲\x00junk"))
	file[2076], file[2112] = 1, mover
	file[2120+3], file[2120+81], file[2120+85] = 0x25, 0x11, 0x15
	for _, node := range nodes {
		file = append(file, node[0], 0, node[1], node[2])
		if comment := wide(node[3:]); len(comment) > 0 {
			file = append(binary.LittleEndian.AppendUint32(file, uint32(len(comment))), comment...)
		}
	}
	return string(file)
}

var wonEnding = cbrFile(1, "\x04\x00\x00开局", "\x02\x51\x48", "\x05\x03\x0c好", "\x01\x51\x3f")

// cblFile stores each record after the last, and lists it with its flags.
func cblFile(flags []uint32, records ...string) string {
	const slots = 4
	file := make([]byte, 66624+276*slots)
	copy(file, "CCBridgeLibrary\x00")
	file[60] = slots
	block := uint32(0)
	for i, record := range records {
		blocks := uint32(len(record))/4096 + 1
		_, _ = binary.Encode(file[66624+276*i:], binary.LittleEndian, []uint32{flags[i], block, blocks, uint32(len(record))})
		file, block = append(append(file, record...), make([]byte, int(blocks)*4096-len(record))...), block+blocks
	}
	return string(file)
}

func cbfFile(moves string) string {
	return `<?xml version="1.0" encoding="GB2312"?><ChineseChessRecord><Head><Red>A &amp; B</Red><RecordResult>3</RecordResult></Head><MoveList>` + moves + "</MoveList></ChineseChessRecord>"
}

var ccbridgeCases = []readCase{
	{"a record", wonEnding, "a0a1 d9d8 1-0"},
	{"no moves", cbrFile(2, "\x01\x00\x00"), "1-0"},
	{"off the board", cbrFile(1, "\x00\x00\x00", "\x01\x51\x5a"), "1-0 file: game 1, ply 1: the move is off the board"},
	{"cut short", wonEnding[:2232], "a0a1 1-0 file: game 1, ply 2: the CBR file is cut short in the main line"},
	{"a library", cblFile([]uint32{7, 5, 7, 7}, cbrFile(1, "\x05\x00\x00"+strings.Repeat("长", 3000)), wonEnding, strings.Repeat("x", 3000), wonEnding),
		"1-0 | * file: game 2: the library's index leads to something that is not a record | a0a1 d9d8 1-0"},
	{"a heading", cblFile([]uint32{7, 7}, wonEnding[:2120]+strings.Repeat("\x00", 94)+"\x01\x00\x00\x00", wonEnding), "a0a1 d9d8 1-0"},
	{"a library cut short", cblFile(nil)[:67000], "* file: game 1: the CBL file is cut short in its index"},
	{"XML", cbfFile(`<Move value="00-00"/><Move value="77-47"/><Move value="70-62" end="1"/><Move value="10-22"/>`), "h2e2 h9g7 1/2-1/2"},
	{"a bad move in XML", cbfFile(`<Move value="77-47"/><Move value="70"/>`), `h2e2 1/2-1/2 file: game 1, ply 2: "70" is not a move like 77-47`},
	{"bad XML", cbfFile(`<Move value="77-47"/><Move`), "h2e2 1/2-1/2 file: game 1, ply 2: XML syntax error on line 1"},
}

func TestReadCCBridge(t *testing.T) {
	checkCases(t, ccbridgeCases)
	g := readOne(t, wonEnding)
	if !slices.Equal(g.Tags, []Tag{{"Red", "甲"}}) || !maps.Equal(g.Comments, map[int]string{0: "开局", 2: "好"}) {
		t.Errorf("got %q and %v from CBR", g.Tags, g.Comments)
	}
	if got := readOne(t, cbrFile(2, "\x01\x00\x00")).Start; got != "3k5/9/9/9/9/9/9/9/9/R3K4 b - - 0 1" {
		t.Errorf("got the start %s, want Black to move", got)
	}
	g = readOne(t, cbfFile(`<Move value="77-47"><![CDATA[<中炮>]]></Move>`))
	if !slices.Equal(g.Tags, []Tag{{"Red", "A & B"}}) || g.Comments[1] != "<中炮>" {
		t.Errorf("got %q and %v from CBF", g.Tags, g.Comments)
	}
}

func FuzzCCBridge(f *testing.F) {
	for _, c := range ccbridgeCases {
		f.Add(c.content)
	}
	f.Fuzz(checkAnyContent)
}

func TestUnreadFormatsAreNamed(t *testing.T) {
	for _, c := range [][3]string{{"a.MXQ", "\x05\x00\x00\x00junk", "Yitian"}, {"a.pgn", "PK\x03\x04 1. h2e2", "ZIP"}} {
		for _, err := range Read(strings.NewReader(c[1]), c[0]) {
			if !errors.Is(err, errors.ErrUnsupported) || !strings.Contains(err.Error(), c[2]) {
				t.Errorf("%s: got %v, want %s named", c[0], err, c[2])
			}
		}
	}
	for _, err := range Read(strings.NewReader("1. h2e2"), "a.che") {
		if err != nil {
			t.Errorf("PGN under another extension: %v", err)
		}
	}
}
