// Package index numbers the positions of a xiangqi ending, so that a table can hold a byte for each.
package index

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"chuhe/game"
	"chuhe/game/xiangqi"
)

// Kinds counts the kinds of piece.
const Kinds = int(xiangqi.King) + 1

// MostAlike is the most pieces of one kind that a side may have in a table. It only limits pawns.
const MostAlike = 3

// A Material counts each side's pieces by kind, kings included.
type Material [2][Kinds]uint8

// Attackers are the kinds that can cross the river. The others, advisors and elephants, are guards.
var Attackers = []xiangqi.Kind{xiangqi.Rook, xiangqi.Cannon, xiangqi.Horse, xiangqi.Pawn}

// letters are those of FEN, in the order of a material's name.
const letters = "KRCNPAB"

var kindOfLetter = [...]xiangqi.Kind{xiangqi.King, xiangqi.Rook, xiangqi.Cannon, xiangqi.Horse, xiangqi.Pawn, xiangqi.Advisor, xiangqi.Elephant}

// ParseMaterial reads a name such as KRvKAABB, and returns the material with the sides in a table's order.
// Letter case is free, H and E may stand for N and B, and either the kings or the v may be left out.
func ParseMaterial(name string) (m Material, err error) {
	text := strings.NewReplacer("H", "N", "E", "B").Replace(strings.ToUpper(name))
	first, second, found := strings.Cut(text, "V")
	if !found {
		first, second, found = strings.Cut(strings.TrimPrefix(text, "K"), "K")
	}
	if !found {
		err = errors.New("it does not name two sides")
	}
	for side, pieces := range []string{first, second} {
		if err == nil {
			err = m.readSide(side, strings.TrimPrefix(pieces, "K"))
		}
	}
	if err == nil && m.Dead() {
		err = errors.New("with no rook, cannon, horse or pawn, it is always a draw")
	}
	if err != nil {
		return m, fmt.Errorf("material %.40q: %w; write it like KRvKAABB, with R, C, N and P for the attackers, and A and B for advisors and elephants", name, err)
	}
	m, _ = m.Ordered()
	return m, nil
}

func (m *Material) readSide(side int, pieces string) error {
	m[side][xiangqi.King] = 1
	for _, letter := range pieces {
		i := strings.IndexRune(letters, unicode.ToUpper(letter))
		if i < 0 {
			return fmt.Errorf("%q is not a piece", letter)
		}
		kind, most := kindOfLetter[i], uint8(2)
		switch kind {
		case xiangqi.King:
			most = 1
		case xiangqi.Pawn:
			most = MostAlike
		}
		if m[side][kind]++; m[side][kind] > most {
			return fmt.Errorf("a side can have at most %d of %c", most, letter)
		}
	}
	return nil
}

func (m Material) String() string {
	var sides [2]string
	for side := range sides {
		for i, kind := range kindOfLetter {
			sides[side] += strings.Repeat(letters[i:i+1], int(m[side][kind]))
		}
	}
	return sides[0] + "v" + sides[1]
}

// Ordered returns the material as its table has it, and whether that swaps the sides. An ending and its reverse share one table.
func (m Material) Ordered() (_ Material, swapped bool) {
	first, second := m.AttackerCount(xiangqi.Red), m.AttackerCount(xiangqi.Black)
	if first < second || first == second && slices.Compare(m[0][:], m[1][:]) < 0 {
		return Material{m[1], m[0]}, true
	}
	return m, false
}

// AttackerCount counts a side's rooks, cannons, horses and pawns.
func (m Material) AttackerCount(side game.Seat) int {
	own := &m[side]
	return int(own[xiangqi.Rook] + own[xiangqi.Cannon] + own[xiangqi.Horse] + own[xiangqi.Pawn])
}

// Dead reports whether neither side has an attacker. The rules draw such an ending, so it has no table.
func (m Material) Dead() bool {
	return m.AttackerCount(xiangqi.Red)+m.AttackerCount(xiangqi.Black) == 0
}

// AfterCaptures lists the tables that one capture leads to.
func (m Material) AfterCaptures() (materials []Material) {
	for side := range m {
		for kind := range xiangqi.King {
			if less := m; m[side][kind] > 0 {
				less[side][kind]--
				if less, _ = less.Ordered(); !less.Dead() && !slices.Contains(materials, less) {
					materials = append(materials, less)
				}
			}
		}
	}
	return materials
}

// WithDependencies lists the materials and all that captures lead to, each after those that it depends on.
func WithDependencies(wanted []Material) (all []Material) {
	seen := map[Material]bool{}
	var visit func(Material)
	visit = func(m Material) {
		if seen[m] {
			return
		}
		seen[m] = true
		for _, less := range m.AfterCaptures() {
			visit(less)
		}
		all = append(all, m)
	}
	for _, m := range wanted {
		visit(m)
	}
	return all
}
