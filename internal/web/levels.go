package web

import (
	"cmp"
	"math/rand/v2"
	"time"

	"chuhe/internal/play/protocol"
	"chuhe/internal/play/search"
)

// levels are the engine's skill levels that the page offers. It lists them in static/setup.js.
var levels = [...]int{0, 3, 6, 9, 12, 15, 18, search.FullSkill}

const replyTime = 2 * time.Second

// firstMove is the least oversight for a game's first move, so that even full strength varies its openings.
var firstMove = search.Level{Oversight: 0.6, Nodes: 2000}

// requestAt returns the search for a move at a level, counted from 1.
func requestAt(level int, atUsualStart bool) search.Request {
	l := search.LevelOfSkill(levels[level-1])
	if atUsualStart {
		l = search.Level{Oversight: max(l.Oversight, firstMove.Oversight), Nodes: cmp.Or(l.Nodes, firstMove.Nodes)}
	}
	return search.Request{Limits: protocol.Limits{MoveTime: replyTime}, Level: l, Random: rand.New(rand.NewPCG(rand.Uint64(), 0))}
}
