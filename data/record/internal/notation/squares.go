package notation

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"chuhe/game"
	"chuhe/game/xiangqi"
)

// A Reading settles what single moves leave open, and holds for a whole game.
type Reading struct {
	// FirstRank numbers Red's back rank: 0 as in ICCS, or 1 as in Fairy-Stockfish.
	FirstRank int8
	// Chess takes the C of C3c4 for a cannon, not a file.
	Chess bool
}

func (r Reading) String() string {
	text := fmt.Sprintf("ranks %d to %d", r.FirstRank, r.FirstRank+xiangqi.Ranks-1)
	if r.Chess {
		text += " and piece letters"
	}
	return text
}

// Readings lists the ways in which a game's moves might be meant, the likeliest first.
func Readings(moves []Move) []Reading {
	has := func(s style) bool { return slices.ContainsFunc(moves, func(m Move) bool { return m.style == s }) }
	all := []Reading{{0, false}, {1, false}, {0, true}, {1, true}}
	switch {
	case has(chess):
		return all[2:]
	case has(squaresOrChess):
		return all
	case has(squares):
		return all[:2]
	}
	return all[:1]
}

func (m Move) resolveSquares(p *xiangqi.Position, r Reading) (game.Move, error) {
	if m.style == exact {
		r.FirstRank = 0
	}
	for _, s := range []*spot{&m.from, &m.to} {
		if s.rank == unstated {
			continue
		}
		if s.rank -= r.FirstRank; s.rank < 0 || s.rank >= xiangqi.Ranks {
			return 0, m.illegal(fmt.Errorf("%s is off the board, in a game with %v", m.text, r))
		}
	}
	if m.style == squaresOrChess && r.Chess {
		m.style, m.from.file = chess, unstated
	}
	if m.style == chess {
		return m.resolveChess(p)
	}
	move := xiangqi.NewMove(m.from.square(), m.to.square())
	if p.Legal(move) {
		return move, nil
	}
	_, err := p.ParseMove(p.MoveText(move))
	if r.FirstRank != 0 {
		err = fmt.Errorf("%s, with ranks from 0: %w", m.text, err)
	}
	return 0, m.illegal(err)
}

func (m Move) resolveChess(p *xiangqi.Position) (game.Move, error) {
	fitting := slices.DeleteFunc(p.AppendMoves(nil), func(move game.Move) bool {
		piece, _ := p.PieceAt(xiangqi.From(move))
		return piece.Kind != m.kind || !m.from.fits(xiangqi.From(move)) || !m.to.fits(xiangqi.To(move))
	})
	if m.kind == xiangqi.Pawn && m.from.file == unstated && len(fitting) > 1 {
		// As in chess, a pawn that leaves its file names it.
		if i := slices.IndexFunc(fitting, func(move game.Move) bool { return xiangqi.From(move).File() == int(m.to.file) }); i >= 0 {
			return fitting[i], nil
		}
	}
	switch len(fitting) {
	case 0:
		return 0, m.illegal(fmt.Errorf("%s is illegal: no %v can make that move", m.text, xiangqi.Piece{Side: p.Mover(), Kind: m.kind}))
	case 1:
		return fitting[0], nil
	}
	return 0, m.ambiguous(p, fitting[0], fitting[1])
}

func (s spot) square() xiangqi.Square { return xiangqi.NewSquare(int(s.file), int(s.rank)) }

func (s spot) fits(sq xiangqi.Square) bool {
	return (s.file == unstated || int(s.file) == sq.File()) && (s.rank == unstated || int(s.rank) == sq.Rank())
}

func (s spot) whole() bool { return s.file != unstated && s.rank != unstated }

// spotAt reads a file, a rank, both or neither, and returns where they end.
func (s *signs) spotAt(i int, anyCase bool) (spot, int) {
	const lowerCase = 0x20
	found, letter := spot{unstated, unstated}, s[i]
	if anyCase {
		letter |= lowerCase
	}
	if letter >= 'a' && letter < 'a'+xiangqi.Files {
		found.file, i = int8(letter-'a'), i+1
	}
	switch {
	// In e10-1, the 0 begins a result.
	case s[i] == '1' && s[i+1] == '0' && (s[i+2] != '-' || s[i+3] != '1'):
		found.rank, i = 10, i+2
	case s[i] >= '0' && s[i] <= '9':
		found.rank, i = int8(s[i]-'0'), i+1
	}
	return found, i
}

func (s *signs) skipJoiner(i int) int {
	if s[i] == '-' || s[i] == 'x' {
		i++
	}
	return i
}

func (s *signs) iccs() (m Move, length int) {
	if m.from, length = s.spotAt(0, true); !m.from.whole() {
		return Move{}, 0
	}
	second := s.skipJoiner(length)
	if m.to, length = s.spotAt(second, true); !m.to.whole() {
		return Move{}, 0
	}
	m.style = squares
	if kind, isPiece := kindOf(s[0]); isPiece && s[0] < 'a' && s[second] >= 'a' {
		m.style, m.kind = squaresOrChess, kind
	}
	return m, length
}

// chess reads Che2, Cxe6, R1a3, c4 or cxd5.
func (s *signs) chess() (m Move, length int) {
	m = Move{style: chess, kind: xiangqi.Pawn}
	if kind, isPiece := kindOf(s[0]); isPiece && s[0] < 'a' {
		m.kind, length = kind, 1
	} else if s[0] < 'a' || s[0] >= 'a'+xiangqi.Files {
		return Move{}, 0
	}
	m.from, length = s.spotAt(length, false)
	if to, end := s.spotAt(s.skipJoiner(length), false); to.whole() {
		m.to, length = to, end
	} else {
		m.from, m.to = spot{unstated, unstated}, m.from
	}
	if !m.to.whole() || !s.endsAt(length) {
		return Move{}, 0
	}
	return m, length
}

// endsAt reports whether nothing but punctuation follows.
func (s *signs) endsAt(i int) bool {
	return s[i] == 0 || strings.ContainsRune("+#!?,$‼⁇⁉⁈", s[i]) || s[i] > unicode.MaxASCII && unicode.IsSymbol(s[i])
}
