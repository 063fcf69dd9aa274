package external

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"chuhe/game"
	"chuhe/game/xiangqi"
	"chuhe/internal/play/protocol"
)

// sanPattern is a piece, as much of its square as tells it from another, and its target: Che2, Rxa9+, c4 or cxd5.
var sanPattern = regexp.MustCompile(`^([KAEBHNRCP]?)([a-i]?)(\d?)[-x]?([a-i]\d)[+#]?$`)

var sanKinds = map[string]xiangqi.Kind{
	"K": xiangqi.King, "A": xiangqi.Advisor, "E": xiangqi.Elephant, "B": xiangqi.Elephant, "H": xiangqi.Horse, "N": xiangqi.Horse,
	"R": xiangqi.Rook, "C": xiangqi.Cannon, "P": xiangqi.Pawn, "": xiangqi.Pawn,
}

// parseMove reads an engine's move. Version 2 of CECP lets any engine write it in SAN, whatever features it has asked for.
func (e *Engine) parseMove(view game.State, text string) (game.Move, error) {
	p, isXiangqi := view.(*xiangqi.Position)
	if parts := sanPattern.FindStringSubmatch(text); e.config.Dialect == protocol.CECP && isXiangqi && parts != nil {
		switch fitting := movesThatFit(p, parts[1], parts[2], parts[3], parts[4]); {
		case len(fitting) == 1:
			return fitting[0], nil
		case len(fitting) > 1:
			return 0, fmt.Errorf("it may be %s or %s", p.MoveText(fitting[0]), p.MoveText(fitting[1]))
		}
	}
	return e.config.Dialect.ParseMove(view, text)
}

func movesThatFit(p *xiangqi.Position, letter, file, rank, target string) []game.Move {
	wholeSquares := letter == "" && file != "" && rank != ""
	fitting := slices.DeleteFunc(p.AppendMoves(nil), func(m game.Move) bool {
		piece, _ := p.PieceAt(xiangqi.From(m))
		from := xiangqi.From(m).String()
		return piece.Kind != sanKinds[letter] && !wholeSquares ||
			!strings.HasPrefix(from, file) || !strings.HasSuffix(from, rank) || xiangqi.To(m).String() != target
	})
	// A pawn that leaves its file names it.
	staysOnFile := func(m game.Move) bool { return xiangqi.From(m).File() == xiangqi.To(m).File() }
	if i := slices.IndexFunc(fitting, staysOnFile); letter+file+rank == "" && i >= 0 {
		return fitting[i : i+1]
	}
	return fitting
}
