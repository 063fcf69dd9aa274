package protocol

import (
	"fmt"
	"slices"
	"strings"
)

// A voice sends an engine's answers in one wording. Its methods take it by value, so
// an answer that comes late keeps the wording in which it was asked for.
type voice struct {
	wording
	dialect Dialect
	send    func(lines ...string)
}

func (v voice) Progress(p Progress) {
	for i := range p.Variations {
		p.Variations[i].Moves = v.write(p.Variations[i].Moves)
	}
	v.send(v.info(p)...)
}

func (v voice) Mated()                               { v.send("info depth 0 score " + v.score(ScoreOfMate(0))) }
func (v voice) Failed(err error)                     { v.tell(err.Error()) }
func (v voice) Done(moves []string, acceptDraw bool) { v.send(v.bestMove(v.write(moves), acceptDraw)) }

func (v voice) write(moves []string) (written []string) {
	for _, move := range moves {
		written = append(written, v.dialect.WriteMove(move))
	}
	return written
}

// tell shows text to the user, in one line.
func (v voice) tell(text string) { v.send(v.message(oneLine(text))) }

func oneLine(text string) string {
	return fmt.Sprintf("%.500s", strings.Join(strings.Fields(text), " "))
}

func (v voice) ready(err error) {
	if err != nil {
		v.Failed(err)
	}
	v.send("readyok")
}

// counted reports a perft in Stockfish's form.
func (v voice) counted(byMove map[string]uint64, err error) {
	if err != nil {
		v.Failed(err)
	}
	if byMove == nil {
		return
	}
	var lines []string
	var total uint64
	for move, nodes := range byMove {
		lines, total = append(lines, fmt.Sprintf("%s: %d", v.dialect.WriteMove(move), nodes)), total+nodes
	}
	slices.Sort(lines)
	v.send(append(lines, "", fmt.Sprintf("Nodes searched: %d", total))...)
}
