package jieqi

import (
	"fmt"
	"strings"

	"chuhe/game"
	"chuhe/game/internal/fentext"
	"chuhe/game/xiangqi"
	"chuhe/internal/flaw"
)

// letters are by side×8 + kind. A pool's leave out the kings.
const (
	letters     = "RCNBAPKXrcnbapkx"
	poolLetters = "RCNBAP  rcnbap  "
)

// Parse reads a board, the side to move, the pool, JieqiBox's pieces captured while
// covered if they are there, and two counters that may be missing. It returns a referee's state.
func (g *variant) Parse(fen string) (game.State, error) {
	p := &Position{board: emptyBoard, knowledge: knowledge{viewer: referee}, rules: &g.rules}
	if err := p.read(strings.Fields(fen)); err != nil {
		return nil, fmt.Errorf("bad jieqi position %.140q: %w", fen, err)
	}
	return p, nil
}

func (p *Position) read(fields []string) error {
	if len(fields) < 3 {
		return flaw.New("fewFields", "it needs a board, the side to move and the pool")
	}
	if err := fentext.ReadBoard(fields[0], files, ranks, p.readPiece); err != nil {
		return err
	}
	switch strings.ToLower(fields[1]) {
	case "b":
		p.side, p.key = black, p.key^blackKey
	case "w", "r":
	default:
		return flaw.New("badMover", "the side to move is %.10q, not w or b", fields[1])
	}
	lost, counters := "-", fields[3:]
	if len(counters) > 0 && (counters[0] == "-" || counters[0][0] > '9') {
		lost, counters = counters[0], counters[1:]
	}
	quiet, moveNumber, err := fentext.ReadCounters(counters)
	if err != nil {
		return err
	}
	p.quiet, p.ply = int32(quiet), int32(2*(moveNumber-1)+int(p.side))
	if err := p.readPools(fields[2], lost); err != nil {
		return err
	}
	if p.inCheck(p.side.Other()) {
		return flaw.New("checkNotMover", "%s is in check but not to move", sideName(p.side.Other()))
	}
	return nil
}

func (p *Position) readPiece(letter rune, file, rank int) error {
	sq, index := xiangqi.NewSquare(file, rank), strings.IndexRune(letters, letter)
	if index < 0 {
		return flaw.New("notAPiece", "%q on %v is not a piece", letter, sq)
	}
	c := faceUp(game.Seat(index>>3), kind(index&7))
	if c.role() == unknown {
		if startCells[sq]&sideBit(c.side()) == 0 {
			return flaw.New("coveredSquare", "%v is not a square on which a covered %s piece starts", sq, sideName(c.side()))
		}
		c = startCells[sq]
	}
	if c.role() == king && !inPalace(sq, c.side()) {
		return flaw.New("outsidePalace", "the %v on %v is outside its palace", c, sq)
	}
	var buffer [16]square
	if len(p.pieces[c.side()].list(&buffer)) == len(buffer) {
		return flaw.New("oneTooMany", "the %v on %v is one too many", c, sq)
	}
	p.place(c, sq)
	return nil
}

// readPools lets a pool outnumber its covered pieces, as it does in the view of a player who lost some.
func (p *Position) readPools(poolText, lostText string) error {
	pools, err := fentext.ReadPool(poolText, poolLetters)
	if err != nil {
		return err
	}
	lost, err := fentext.ReadPool(lostText, poolLetters)
	if err != nil {
		return err
	}
	for side := red; side <= black; side++ {
		tally := p.tally(side)
		if tally[king] == 0 {
			return flaw.New("noKing", "there is no %v", faceUp(side, king))
		}
		for k := range kind(kinds) {
			i := int(side)<<3 | int(k)
			if n := tally[k] + int(pools[i]) + int(lost[i]); n > int(setOf[k]) {
				return flaw.New("overSet", "the board and the pool have %d of the %v, and a set has %d", n, faceUp(side, k), setOf[k])
			}
			p.pools[side] += pool(pools[i]) * oneOf(k)
			p.lost[side] += pool(lost[i]) * oneOf(k)
		}
		if total := p.pools[side].total(); total < tally[unknown] {
			return flaw.New("sidePoolSize", "the pool has %d %s pieces for %d covered ones", total, sideName(side), tally[unknown])
		}
	}
	return nil
}

// FEN returns the position in Pikafish's five fields, with the pools that its holder knows.
func (p *Position) FEN() string {
	text := fentext.AppendBoard(nil, files, ranks, func(file, rank int) byte {
		if c := p.cells[xiangqi.NewSquare(file, rank)]; c != empty {
			return letters[int(c.side())<<3|int(c.shownKind())]
		}
		return 0
	})
	text = append(text, ' ', "wb"[p.side], ' ')
	for side, unseen := range p.pools {
		for _, k := range [...]kind{rook, advisor, cannon, pawn, horse, elephant} {
			text = append(text, letters[side<<3|int(k)], '0'+byte(unseen.count(k)))
		}
	}
	return fmt.Sprintf("%s %d %d", text, p.quiet, p.ply/2+1)
}

// MoveText returns a move in ICCS, or an outcome's letter: none for a piece that was not seen.
func (p *Position) MoveText(m game.Move) string {
	switch {
	case m == unseen:
		return ""
	case m >= outcomeBase:
		return letters[m&15:][:1]
	}
	return xiangqi.From(m).String() + xiangqi.To(m).String()
}

// ParseMove reads a legal move, or the letter of the pending piece. That of a captured one may be missing.
func (p *Position) ParseMove(text string) (game.Move, error) {
	if p.pending != 0 {
		return p.parseOutcome(text)
	}
	at, err := fentext.ReadSquares(text, files, ranks)
	if err != nil {
		return 0, err
	}
	from, to := xiangqi.NewSquare(at[0][0], at[0][1]), xiangqi.NewSquare(at[1][0], at[1][1])
	switch mover := p.cells[from]; {
	case mover == empty:
		err = fmt.Errorf("there is no piece on %v", from)
	case mover.side() != p.side:
		err = fmt.Errorf("%v holds a %v, and %s is to move", from, mover, sideName(p.side))
	case !p.reaches(from, to):
		err = fmt.Errorf("the %v on %v cannot reach %v", mover, from, to)
	case !p.safe(from, to):
		err = fmt.Errorf("it leaves the %v in check", faceUp(p.side, king))
	default:
		return xiangqi.NewMove(from, to), nil
	}
	return 0, fmt.Errorf("%s is illegal: %w", text, err)
}

func (p *Position) parseOutcome(text string) (game.Move, error) {
	side, origin := p.owner()
	own := poolLetters[side<<3:][:hiddenKinds]
	switch index := strings.Index(own, text); {
	case text == "" && p.pending == victimPending:
		return unseen, nil
	case len(text) != 1 || index < 0:
		return 0, fmt.Errorf("the covered piece from %v needs its letter, one of %s", origin, own)
	case p.pools[side].count(kind(index)) == 0:
		return 0, fmt.Errorf("the pool has no %v", faceUp(side, kind(index)))
	default:
		return p.Seen(outcomeOf(side, kind(index)), p.viewer), nil
	}
}
