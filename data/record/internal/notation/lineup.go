package notation

import "chuhe/game/xiangqi"

// A lineup holds the mover's pieces of one kind in the order in which pawns are
// numbered: from the right, and on each file from the front.
type lineup struct {
	members [maxLike]member
	count   int
	// stacked counts the members that share a file with another.
	stacked int8
}

type member struct {
	point
	// ahead and behind count the pieces of the same kind on the same file.
	ahead, behind int8
	// ordinal numbers the members that share a file, from 1. It is 0 for one that stands alone.
	ordinal place
}

// lineupOf looks at one file, or at all of them for file 0.
func lineupOf(p *xiangqi.Position, kind xiangqi.Kind, file int8) (l lineup) {
	wanted := xiangqi.Piece{Side: p.Mover(), Kind: kind}
	first, last := file, file
	if file == 0 {
		first, last = 1, xiangqi.Files
	}
	for f := first; f <= last; f++ {
		start := l.count
		for rank := int8(xiangqi.Ranks - 1); rank >= 0; rank-- {
			if piece, ok := p.PieceAt(point{f, rank}.square(wanted.Side)); ok && piece == wanted {
				l.members[l.count].point = point{f, rank}
				l.count++
			}
		}
		if stack := l.members[start:l.count]; len(stack) > 1 {
			for i := range stack {
				l.stacked++
				stack[i].ahead, stack[i].behind, stack[i].ordinal = int8(i), int8(len(stack)-1-i), place(l.stacked)
			}
		}
	}
	return l
}

// position returns front, middle or rear, and anywhere for a piece alone on its file.
func (m member) position() place {
	switch {
	case m.ordinal == 0:
		return anywhere
	case m.ahead == 0:
		return front
	case m.behind == 0:
		return rear
	}
	return middle
}
