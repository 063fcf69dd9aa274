package notation

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"chuhe/game"
	"chuhe/game/xiangqi"
)

// AppendICCS appends a move as PGN has it, such as H2-E2.
func AppendICCS(dst []byte, m game.Move) []byte {
	from, to := xiangqi.From(m), xiangqi.To(m)
	return append(dst, 'A'+byte(from.File()), '0'+byte(from.Rank()), '-', 'A'+byte(to.File()), '0'+byte(to.Rank()))
}

// AppendWXF appends a legal move in the form C2.5, C+-2 or Pa.5.
func AppendWXF(dst []byte, p *xiangqi.Position, m game.Move) []byte {
	d := describe(p, m)
	which := '0' + byte(d.file)
	switch {
	case d.place > 0:
		which = 'a' + byte(d.place-1)
	case d.place < 0:
		which = "+.-"[front-d.place]
	}
	return append(dst, "RCHEAPK"[d.kind], which, "-.+"[d.direction-backward], '0'+byte(d.number))
}

var (
	chinesePieces     = [2][]rune{[]rune("车炮马相仕兵帅"), []rune("车炮马象士卒将")}
	chineseNumerals   = [2][]rune{[]rune("一二三四五六七八九"), []rune("１２３４５６７８９")}
	chinesePlaces     = []rune("前中后")
	chineseDirections = []rune("退平进")
)

// AppendChinese appends a legal move in simplified characters, with full-width digits for Black.
func AppendChinese(dst []byte, p *xiangqi.Position, m game.Move) []byte {
	d := describe(p, m)
	piece, numerals := chinesePieces[p.Mover()][d.kind], chineseNumerals[p.Mover()]
	signs := [4]rune{1: piece, 2: chineseDirections[d.direction-backward], 3: numerals[d.number-1]}
	switch {
	case d.place > 0:
		signs[0] = chineseNumerals[xiangqi.Red][d.place-1]
	case d.place < 0:
		signs[0] = chinesePlaces[front-d.place]
	default:
		signs[0], signs[1] = piece, numerals[d.file-1]
	}
	for _, sign := range signs {
		dst = utf8.AppendRune(dst, sign)
	}
	return dst
}

// describe returns the standard description of a legal move.
func describe(p *xiangqi.Position, m game.Move) Move {
	piece, _ := p.PieceAt(xiangqi.From(m))
	from, to := pointOf(xiangqi.From(m), piece.Side), pointOf(xiangqi.To(m), piece.Side)
	d := Move{kind: piece.Kind, file: from.file, direction: direction(cmp.Compare(to.rank, from.rank)), number: to.file}
	if d.direction != sideways && !movesDiagonally(d.kind) {
		d.number = (to.rank - from.rank) * int8(d.direction)
	}
	l := lineupOf(p, d.kind, from.file)
	if l.count == 1 {
		return d
	}
	// The direction tells these apart, unless a composer has put them on squares that play never reaches.
	if d.kind == xiangqi.Advisor || d.kind == xiangqi.Elephant {
		if _, count := d.fit(p); count == 1 {
			return d
		}
	}
	l = lineupOf(p, d.kind, 0)
	mover := l.members[slices.IndexFunc(l.members[:], func(m member) bool { return m.point == from })]
	d.file, d.place = 0, mover.position()
	if l.stacked > 3 {
		d.place = mover.ordinal
	}
	return d
}
