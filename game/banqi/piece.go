package banqi

// A kind is what a piece is, whatever its colour. A lower one outranks a higher.
type kind uint8

const (
	general kind = iota
	advisor
	elephant
	chariot
	horse
	cannon
	soldier

	kinds = 7
)

// setOf counts one colour's pieces of each kind.
var setOf = [kinds]uint8{1, 2, 2, 2, 2, 2, 5}

type colour uint8

const (
	red colour = iota
	black
)

func (c colour) String() string { return [2]string{"red", "black"}[c&1] }

// A piece is colour×8 + kind, or else one of the two other things that a square can hold.
type piece uint8

const (
	covered piece = 7
	empty   piece = 15

	// letters are by piece.
	letters = "GAERHCS gaerhcs "
)

func pieceOf(c colour, k kind) piece { return piece(c&1)<<3 | piece(k&7) }

func (p piece) colour() colour { return colour(p >> 3 & 1) }
func (p piece) kind() kind     { return kind(p & 7) }

func (p piece) String() string {
	names := [8]string{"general", "advisor", "elephant", "chariot", "horse", "cannon", "soldier"}
	return p.colour().String() + " " + names[p.kind()]
}

// A kindSet has one bit for each kind.
type kindSet uint8

// A captureTable says who may capture whom. Its arrays are indexed by a kindSet.
type captureTable struct {
	// prey holds the kinds that some of a set can capture, and captors those that can capture some of it.
	prey, captors [256]kindSet
	// jumping is the set of kinds that capture by a jump and not by a step.
	jumping kindSet
}

func newCaptureTable(cannonJumps bool) *captureTable {
	o := new(captureTable)
	if cannonJumps {
		o.jumping = 1 << cannon
	}
	for attacker := range kind(kinds) {
		for victim := range kind(kinds) {
			outranks := attacker <= victim && (attacker != general || victim != soldier) || attacker == soldier && victim == general
			if !outranks && o.jumping>>attacker&1 == 0 {
				continue
			}
			for set := range 256 {
				o.prey[set] |= kindSet(set>>attacker&1) << victim
				o.captors[set] |= kindSet(set>>victim&1) << attacker
			}
		}
	}
	return o
}

// material counts pieces of one colour, in a byte for each kind.
type material uint64

func oneOf(k kind) material { return 1 << (k & 7 * 8) }

func (c material) count(k kind) int { return int(uint8(c >> (k & 7 * 8))) }
func (c material) total() int       { return int(c * 0x0101010101010101 >> 56) }

// among counts the pieces of some kinds.
func (c material) among(set kindSet) int { return (c & kindBytes[set]).total() }

var kindBytes = func() (table [256]material) {
	for set := range table {
		for k := range kind(kinds) {
			table[set] |= material(set>>k&1) * 0xFF * oneOf(k)
		}
	}
	return table
}()
