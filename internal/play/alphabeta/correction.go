package alphabeta

import (
	"math/rand/v2"

	"chuhe/game"
	"chuhe/game/xiangqi"
	"chuhe/internal/numeric/kernel"
)

// partKeys hash three parts of a position, 16 bits each: Red's rooks, cannons and horses, Black's, and all the other pieces.
type partKeys uint64

const partBits = 14

// pieceKeys[side][kind][square] changes the part that the piece belongs to.
var pieceKeys = func() (table [2][8][256]partKeys) {
	random := rand.New(rand.NewPCG(1, 1))
	for side := range table {
		for kind := range xiangqi.King + 1 {
			part := 2
			if kind <= xiangqi.Horse {
				part = side
			}
			for sq := range table[side][kind] {
				table[side][kind][sq] = partKeys(random.Uint64()>>(64-partBits)) << (16 * part)
			}
		}
	}
	return table
}()

func partKeysOf(p *xiangqi.Position) (keys partKeys) {
	for i := range squares {
		sq := xiangqi.NewSquare(i%xiangqi.Files, i/xiangqi.Files)
		if piece, ok := p.PieceAt(sq); ok {
			keys ^= pieceKeys[piece.Side][piece.Kind][sq]
		}
	}
	return keys
}

func (k partKeys) after(side game.Seat, m game.Move, kind, captured xiangqi.Kind) partKeys {
	mover := &pieceKeys[side&1][kind&7]
	if k ^= mover[xiangqi.From(m)] ^ mover[xiangqi.To(m)]; captured != xiangqi.King {
		k ^= pieceKeys[side.Other()&1][captured&7][xiangqi.To(m)]
	}
	return k
}

// corrections are one side's memory of how far searches came out from the static score, by
// each part of the position and by the last two moves. They are histories, in 32nds of a score.
type corrections [4][1 << partBits]int16

const correctionBits = 5

func (t *thread) correctionsAt(ply int) (red, black, guards, moves *int16) {
	const mask = 1<<partBits - 1
	c, keys := &t.corrections[t.position.Mover()&1], t.frame(ply).parts
	lastTwo := t.frame(ply-1).arrival + 1021*t.frame(ply-2).arrival
	return &c[0][keys&mask], &c[1][keys>>16&mask], &c[2][keys>>32&mask], &c[3][lastTwo&mask]
}

// prefetchCorrections is worth its calls, because the network's weights keep pushing the corrections out of the processor's cache.
func (t *thread) prefetchCorrections(ply int) {
	red, black, guards, moves := t.correctionsAt(ply)
	kernel.Prefetch(red)
	kernel.Prefetch(black)
	kernel.Prefetch(guards)
	kernel.Prefetch(moves)
}

// corrected turns the network's score into the static score.
func (t *thread) corrected(ply, score int) int {
	red, black, guards, moves := t.correctionsAt(ply)
	sum := (int(*red)+int(*black))*t.params.OfficerCorrection + int(*guards)*t.params.GuardCorrection + int(*moves)*t.params.MoveCorrection
	return clamp(score+sum/(256<<correctionBits), -maxStatic, maxStatic)
}

// learnCorrection takes the amount by which a search beat the static score.
func (t *thread) learnCorrection(ply, depth, amount int) {
	const most = 1 << historyBits / 4
	change := clamp(amount*depth*t.params.CorrectionRate/256, -most, most)
	red, black, guards, moves := t.correctionsAt(ply)
	nudge(red, change)
	nudge(black, change)
	nudge(guards, change)
	nudge(moves, change)
}
