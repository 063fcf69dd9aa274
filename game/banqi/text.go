package banqi

import (
	"fmt"
	"strings"

	"chuhe/game"
	"chuhe/game/internal/fentext"
	"chuhe/internal/flaw"
)

// Parse reads a board, the colour to move, the pool and two counters that may be missing.
func (v *variant) Parse(fen string) (game.State, error) {
	p := &Position{board: emptyBoard, variant: v}
	if err := p.read(strings.Fields(fen)); err != nil {
		return nil, fmt.Errorf("bad %s position %.120q: %w", v.name, fen, err)
	}
	return p, nil
}

func (p *Position) read(fields []string) error {
	if len(fields) < 3 {
		return flaw.New("fewFields", "it needs a board, the colour to move and the pool")
	}
	if err := fentext.ReadBoard(fields[0], files, ranks, p.readPiece); err != nil {
		return err
	}
	switch strings.ToLower(fields[1]) {
	case "r", "w":
	case "b":
		p.side, p.seat = black, game.Second
	case "-":
		if p.undecided = true; p.variant.simple || p.byColour[red]|p.byColour[black] != 0 {
			return flaw.New("noColour", "the colour to move may be - only before the first flip of banqi")
		}
	default:
		return flaw.New("badColour", "the colour to move is %.10q, not r, b or -", fields[1])
	}
	quiet, moveNumber, err := fentext.ReadCounters(fields[3:])
	if err != nil {
		return err
	}
	p.quiet, p.ply = int32(quiet), int32(2*(moveNumber-1)+int(p.side))
	if err := p.readPool(fields[2]); err != nil {
		return err
	}
	p.recount()
	if p.alive[red]|p.alive[black] == 0 || p.undecided && min(p.alive[red], p.alive[black]) == 0 {
		return flaw.New("fewPieces", "there are too few pieces for a game")
	}
	return nil
}

func (p *Position) readPiece(letter rune, file, rank int) error {
	sq, index := square(rank*files+file), strings.IndexRune(letters, letter)
	if letter == 'X' || letter == 'x' {
		index = int(covered)
	}
	if index < 0 {
		return flaw.New("notAPiece", "%q on %v is not a piece", letter, sq)
	}
	p.set(sq, piece(index))
	return nil
}

func (p *Position) readPool(text string) error {
	pool, err := fentext.ReadPool(text, letters)
	if err != nil {
		return err
	}
	for one := range empty {
		if one == covered {
			continue
		}
		if n := int(pool[one]) + p.byPiece[one].count(); n > int(setOf[one.kind()]) {
			return flaw.New("overSet", "the board and the pool have %d of the %v, and a set has %d", n, one, setOf[one.kind()])
		}
		p.pool[one.colour()] += material(pool[one]) * oneOf(one.kind())
	}
	if total, need := (p.pool[red] + p.pool[black]).total(), p.byPiece[covered].count(); total != need {
		return flaw.New("poolSize", "the pool has %d pieces for %d covered squares", total, need)
	}
	return nil
}

// FEN returns the position with all five fields. A pending flip is not shown.
func (p *Position) FEN() string {
	text := fentext.AppendBoard(nil, files, ranks, func(file, rank int) byte {
		return "GAERHCSXgaerhcs\x00"[p.cells[rank*files+file]]
	})
	mover := "rb"[p.side]
	if p.undecided {
		mover = '-'
	}
	text = append(text, ' ', mover, ' ')
	for one := range empty {
		if n := p.inPool(one); n > 0 {
			text = append(text, letters[one], '0'+byte(n))
		}
	}
	if p.byPiece[covered] == 0 {
		text = append(text, '-')
	}
	return fmt.Sprintf("%s %d %d", text, p.quiet, p.ply/2+1)
}

// MoveText returns a move such as "a0b0", a flip such as "c2c2", or an outcome's letter.
func (p *Position) MoveText(m game.Move) string {
	if m&outcomeFlag != 0 {
		return letters[m&15:][:1]
	}
	from, to := ends(m)
	return from.String() + to.String()
}

// ParseMove reads a legal move, or after a flip the letter of a piece in the pool.
func (p *Position) ParseMove(text string) (game.Move, error) {
	if p.flipping {
		return p.parseOutcome(text)
	}
	at, err := fentext.ReadSquares(text, files, ranks)
	if err != nil {
		return 0, err
	}
	from, to := square(at[0][1]*files+at[0][0]), square(at[1][1]*files+at[1][0])
	if why := p.whyIllegal(from, to); why != "" {
		return 0, fmt.Errorf("%s is illegal: %s", text, why)
	}
	return newMove(from, to), nil
}

func (p *Position) parseOutcome(text string) (game.Move, error) {
	index := strings.Index(letters, text)
	if len(text) != 1 || index < 0 || text == " " {
		return 0, fmt.Errorf("the flip of %v needs the letter of what turned up: one of GAERHCS, in lower case for black", p.flipped)
	}
	if p.inPool(piece(index)) == 0 {
		return 0, fmt.Errorf("the pool has no %v", piece(index))
	}
	return outcomeFlag | game.Move(index), nil
}

// whyIllegal returns "" for a legal move.
func (p *Position) whyIllegal(from, to square) string {
	switch mover, target := p.cells[from], p.cells[to]; {
	case p.alive[red] == 0 || p.alive[black] == 0:
		return "the game is over"
	case mover == empty:
		return fmt.Sprintf("there is no piece on %v", from)
	case from == to && mover == covered:
		return ""
	case from == to:
		return fmt.Sprintf("the %v on %v is face up already", mover, from)
	case mover == covered || target == covered:
		return "a covered piece can only be flipped"
	case mover.colour() != p.side:
		return fmt.Sprintf("%v holds a %v, and %v is to move", from, mover, p.side)
	case p.targets(from)&to.bit() != 0:
		return ""
	case target == empty:
		return fmt.Sprintf("the %v on %v cannot reach %v", mover, from, to)
	default:
		return fmt.Sprintf("the %v on %v cannot take the %v on %v", mover, from, target, to)
	}
}
