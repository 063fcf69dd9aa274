package replay

import (
	"encoding/binary"
	"math"
	"slices"

	"chuhe/data"
	"chuhe/game"
)

// Targets says how a game's result and its search values make the value targets.
type Targets struct {
	// A position's target is SearchWeight × its own search value + the rest × the next
	// position's target. After the last position comes the game's result.
	SearchWeight float32
	// Where the search value swings by more than SwingLimit in one ply, the next target's part shrinks
	// in proportion. Nearly all large swings are blunders, and what follows a blunder says little of what came before. 0 is no limit.
	SwingLimit float32
}

// ownWeight returns the weight of a position's own search value, given the swing to the next one's.
func (t Targets) ownWeight(swing float32) float32 {
	if swing = max(swing, -swing); t.SwingLimit > 0 && swing > t.SwingLimit {
		return 1 - (1-t.SearchWeight)*t.SwingLimit/swing
	}
	return t.SearchWeight
}

type targetPly struct {
	*data.Ply
	mover game.Seat
}

func (p targetPly) valueFor(seat game.Seat) float32 {
	if seat != p.mover {
		return -p.Value
	}
	return p.Value
}

// setOutcomes works back from the result, blending in each position's search value.
func (w *Window) setOutcomes(entries []byte, plies []targetPly, g *data.Game) {
	var wins [2]float32 // by seat
	for seat := range game.Seat(2) {
		wins[seat] = float32(max(g.Result.Score(seat), 0))
	}
	targets := w.targets
	if g.Source == data.Imported {
		targets = Targets{}
	}
	for i, ply := range slices.Backward(plies) {
		// The result is certain, so the step to it counts as no swing.
		weight := targets.ownWeight(plies[min(i+1, len(plies)-1)].valueFor(ply.mover) - ply.Value)
		win, loss := &wins[ply.mover], &wins[ply.mover.Other()]
		*win += weight * ((1-ply.Draw+ply.Value)/2 - *win)
		*loss += weight * ((1-ply.Draw-ply.Value)/2 - *loss)
		entry := entries[i*w.entryBytes:]
		binary.LittleEndian.PutUint16(entry[winAt:], uint16(min(max(*win, 0), 1)*math.MaxUint16))
		binary.LittleEndian.PutUint16(entry[lossAt:], uint16(min(max(*loss, 0), 1)*math.MaxUint16))
		if g.Result == game.Ongoing {
			entry[lenAt] |= noOutcome
		}
	}
}
