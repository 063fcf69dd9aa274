package record

import (
	"encoding/binary"
	"maps"
	"slices"
	"testing"

	"chuhe/game/xiangqi"
)

// An xqfNode is a node as the file has it. The root's move is "a0a0".
type xqfNode struct {
	move           string
	child, sibling bool
	comment        string
}

// xqfFile writes a drawn rook ending: a red rook on a0, and kings on e0 and d9.
func xqfFile(version byte, nodes ...xqfNode) string {
	file := make([]byte, 1024)
	copy(file, []byte{'X', 'Q', version})
	file[51] = 3
	copy(file[304:], "\x02\xbc\xd7junk")
	var pieceKey, fromKey, toKey byte
	var lengthKey uint32
	var stream [4]byte
	if version > 10 {
		// With the mask 0x0F and the or-bytes 0x50, the key bytes 1 to 4 give these.
		file[3] = 0x0F
		copy(file[8:], "\x50\x50\x50\x50\x01\x02\x03\x04")
		pieceKey, fromKey, toKey, lengthKey, stream = 106, 190, 70, 1025, [4]byte{0x51, 0x52, 0x53, 0x54}
	}
	squares := map[int]byte{0: 0, 4: 40, 20: 39}
	for i := range 32 {
		slot := i
		if version >= 12 {
			slot = (i + int(pieceKey) + 1) % 32
		}
		square, present := squares[slot]
		if !present {
			square = 0xFF
		}
		file[16+i] = square + pieceKey
	}
	code := func(sq xiangqi.Square) byte { return byte(10*sq.File() + sq.Rank()) }
	bits := func(set bool, bits byte) byte { return map[bool]byte{true: bits}[set] }
	for _, n := range nodes {
		m := moves(n.move)[0]
		flags := bits(n.child, 0xF0) | bits(n.sibling, 0x0F)
		if version > 10 {
			flags = bits(n.child, 0x80) | bits(n.sibling, 0x40) | bits(n.comment != "", 0x20) | 0x15
		}
		file = append(file, code(xiangqi.From(m))+24+fromKey, code(xiangqi.To(m))+32+toKey, flags, 0)
		if version <= 10 || n.comment != "" {
			file = append(binary.LittleEndian.AppendUint32(file, uint32(len(n.comment))+lengthKey), n.comment...)
		}
	}
	for i := 1024; i < len(file); i++ {
		file[i] += "[(C) Copyright Mr. Dong Shiwei.]"[i%32] & stream[i%4]
	}
	return string(file)
}

var xqfTree = []xqfNode{
	{"a0a0", true, false, "\xba\xc3\r\nstart"},
	{"d9d8", true, true, ""},
	{"a0a8", false, true, "check"},
	{"a0a1", false, false, "aside"},
	{"d9f0", false, false, "an illegal move in a variation"},
}

func TestReadEveryXQFVersion(t *testing.T) {
	for version := byte(10); version <= 18; version++ {
		g := readOne(t, xqfFile(version, xqfTree...))
		if got := summary(g, nil); got != "d9d8 a0a8 1/2-1/2" || g.Start != "3k5/9/9/9/9/9/9/9/9/R3K4 b - - 0 1" ||
			!slices.Equal(g.Tags, []Tag{{"Red", "甲"}}) || !maps.Equal(g.Comments, map[int]string{0: "好\nstart", 1: "Not legal here: d9f0 an illegal move in a variation", 2: "check"}) {
			t.Errorf("version %d: got %s from %+v, want the moves, tag and comments that were stored", version, got, g)
		}
	}
}

func TestFlawedXQF(t *testing.T) {
	root := xqfNode{move: "a0a0", child: true}
	checkCases(t, []readCase{
		{"newer", xqfFile(19, xqfTree...), "* file: game 1: XQF version 19 is unknown"},
		{"illegal", xqfFile(18, root, xqfNode{move: "a0a1", child: true}, xqfNode{move: "d9e9"}), "a0a1 1/2-1/2 file: game 1, ply 2: d9e9 is illegal"},
		{"off the board", xqfFile(18, root, xqfNode{move: "a0k1"}), "1/2-1/2 file: game 1, ply 1: the move is off the board"},
		{"huge comment", xqfFile(10, root)[:1028] + "\xff\xff\xff\x7f", "1/2-1/2 file: game 1: a comment claims 2147483647 bytes"},
		{"text that starts alike", "XQ games\n1. h2e2", "h2e2 *"},
	})
	whole := xqfFile(18, xqfTree...)
	// A file that ends with its first node is a position with no moves.
	bare := len(xqfFile(18, xqfTree[0]))
	for length := range len(whole) {
		if _, errs := readAll(whole[:length]); len(errs) != 1 || (errs[0] == nil) != (length == bare) {
			t.Fatalf("the first %d of %d bytes give %v, want one error but at %d", length, len(whole), errs, bare)
		}
	}
}

func FuzzXQF(f *testing.F) {
	// The unused bulk of the header is left out, so that mutations land where they count.
	const used = 96
	for _, version := range []byte{10, 11, 18} {
		file := xqfFile(version, xqfTree...)
		f.Add(file[2:used], file[1024:])
	}
	f.Fuzz(func(t *testing.T, header, tree string) {
		padded := make([]byte, 1024)
		copy(padded, "XQ"+header)
		checkAnyContent(t, string(padded)+tree)
	})
}
