package web

import (
	"math/rand/v2"
	"time"

	"chuhe/game"
	"chuhe/internal/play/alphabeta"
	"chuhe/internal/play/protocol"
	"chuhe/internal/play/search"
)

// levels are the simulations a move at each strength. In xiangqi the last gives way to alpha-beta, once the opening is drawn.
// The page lists them in static/setup.js.
var levels = [...]int{4, 12, 40, 150, 600, 4000, 30_000, 300_000}

const (
	// Up to looseLevel, and in a game's first plies, a move is drawn by its visits.
	looseLevel       = 3
	openingPlies     = 2
	looseTemperature = 0.5

	maxReplyTime     = 10 * time.Second
	fullStrengthTime = 2 * time.Second
)

// requestAt returns the search for a move at a level, counted from 1, after so many plies.
func requestAt(level int, g game.Game, plies int) search.Request {
	request := search.Request{Limits: protocol.Limits{MoveTime: maxReplyTime}}
	request.Handicap = search.Handicap{Simulations: levels[level-1], Random: rand.New(rand.NewPCG(rand.Uint64(), 0))}
	if level <= looseLevel || plies < openingPlies {
		request.Handicap.Temperature = looseTemperature
	} else if level == len(levels) && alphabeta.Plays(g) {
		request.Handicap, request.MoveTime = search.Handicap{}, fullStrengthTime
	}
	return request
}
