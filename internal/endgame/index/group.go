package index

import (
	"slices"
	"sync"

	"chuhe/game"
	"chuhe/game/xiangqi"
)

// A Group is pieces that are numbered together: a side's king with its guards, or its attackers of one kind.
// Its placements are the ways in which they can stand on the squares that they can reach.
type Group struct {
	Side game.Seat
	// Kinds has the kind of each piece.
	Kinds []xiangqi.Kind
	// Mirror gives each placement's mirror image.
	Mirror []int32
	// Half counts the first placements, among which is one of every pair of mirror images.
	Half int

	squares []xiangqi.Square
	// numbers[key] is a placement's number plus one. weights[kind][square] is what a piece adds to the key.
	numbers []int32
	weights [Kinds][256]int32
}

// Placement returns the square of each piece.
func (g *Group) Placement(number int) []xiangqi.Square {
	return g.squares[number*len(g.Kinds):][:len(g.Kinds)]
}

// Number returns the number of the placement that has the pieces on these squares, or -1 if there is none.
func (g *Group) Number(squares []xiangqi.Square) int {
	if key := g.key(squares); key >= 0 {
		return int(g.numbers[key]) - 1
	}
	return -1
}

// unreachable makes any key negative.
const unreachable = -1 << 24

// key is the same for any order of like pieces.
func (g *Group) key(squares []xiangqi.Square) (key int32) {
	if g.Kinds[0] == xiangqi.King {
		for i, sq := range squares {
			key += g.weights[g.Kinds[i]][sq]
		}
		return key
	}
	var places [MostAlike]int32
	for i, sq := range squares {
		places[i] = g.weights[g.Kinds[0]][sq]
	}
	low, high := min(places[0], places[1], places[2]), max(places[0], places[1], places[2])
	if low < 0 {
		return unreachable
	}
	const base = xiangqi.Files*xiangqi.Ranks + 1
	return (low*base+places[0]+places[1]+places[2]-low-high)*base + high
}

// Reach lists the squares on which a piece can ever stand.
func Reach(side game.Seat, kind xiangqi.Kind) (squares []xiangqi.Square) {
	for i := range xiangqi.Files * xiangqi.Ranks {
		file, rank, reachable := i%xiangqi.Files, i/xiangqi.Files, true
		inPalace := file >= 3 && file <= 5 && rank <= 2
		switch kind {
		case xiangqi.King:
			reachable = inPalace
		case xiangqi.Advisor:
			reachable = inPalace && (file+rank)%2 == 1
		case xiangqi.Elephant:
			reachable = rank <= 4 && rank%2 == 0 && (file+rank)%4 == 2
		case xiangqi.Pawn:
			reachable = rank >= 5 || rank >= 3 && file%2 == 0
		}
		if sq := xiangqi.NewSquare(file, rank); reachable && side == xiangqi.Red {
			squares = append(squares, sq)
		} else if reachable {
			squares = append(squares, flipped(sq))
		}
	}
	return squares
}

// placements lists every way to add the pieces to those placed, with like pieces in one order only.
func placements(side game.Seat, kinds []xiangqi.Kind, placed []xiangqi.Square) (all [][]xiangqi.Square) {
	next := len(placed)
	if next == len(kinds) {
		return [][]xiangqi.Square{slices.Clone(placed)}
	}
	for _, sq := range Reach(side, kinds[next]) {
		if !slices.Contains(placed, sq) && (next == 0 || kinds[next] != kinds[next-1] || sq > placed[next-1]) {
			all = append(all, placements(side, kinds, append(placed, sq))...)
		}
	}
	return all
}

func newGroup(side game.Seat, kinds []xiangqi.Kind) *Group {
	g := &Group{Side: side, Kinds: kinds}
	g.setWeights()
	mirrorKey := func(squares []xiangqi.Square) int32 {
		image := make([]xiangqi.Square, len(squares))
		for i, sq := range squares {
			image[i] = mirrored(sq)
		}
		return g.key(image)
	}
	var first, rest [][]xiangqi.Square
	var largest int32
	for _, squares := range placements(side, kinds, nil) {
		if largest = max(largest, g.key(squares)); g.key(squares) <= mirrorKey(squares) {
			first = append(first, squares)
		} else {
			rest = append(rest, squares)
		}
	}
	all := slices.Concat(first, rest)
	g.Half, g.squares, g.numbers = len(first), slices.Concat(all...), make([]int32, largest+1)
	for number, squares := range all {
		g.numbers[g.key(squares)] = int32(number) + 1
	}
	for _, squares := range all {
		g.Mirror = append(g.Mirror, g.numbers[mirrorKey(squares)]-1)
	}
	return g
}

// setWeights gives each square of a guard a bit of the key, and numbers those of a king or an attacker.
func (g *Group) setWeights() {
	const elephantBits, advisorBits = 7, 5
	for _, kind := range g.Kinds {
		weights := &g.weights[kind]
		for sq := range weights {
			weights[sq] = unreachable
		}
		for i, sq := range Reach(g.Side, kind) {
			switch kind {
			case xiangqi.Elephant:
				weights[sq] = 1 << i
			case xiangqi.Advisor:
				weights[sq] = 1 << elephantBits << i
			case xiangqi.King:
				weights[sq] = int32(i) << (elephantBits + advisorBits)
			default:
				weights[sq] = int32(i) + 1
			}
		}
	}
}

// groups holds each group once it has been needed, since many endings share one.
var groups sync.Map

func groupOf(side game.Seat, kinds []xiangqi.Kind) *Group {
	key := string(rune(side))
	for _, kind := range kinds {
		key += string(rune(kind))
	}
	group, _ := groups.LoadOrStore(key, sync.OnceValue(func() *Group { return newGroup(side, kinds) }))
	return group.(func() *Group)()
}
