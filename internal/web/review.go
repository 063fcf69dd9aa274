package web

import (
	"context"
	"net/http"
	"runtime"
	"slices"

	"chuhe/data/record"
	"chuhe/game"
	"chuhe/internal/play/review"
)

// A verdictOnMove is the review of a move. Its expected scores are the mover's.
type verdictOnMove struct {
	Mark       review.Mark `json:"mark,omitempty"`
	Best       float64     `json:"best"`
	Played     float64     `json:"played"`
	Line       []moveName  `json:"line"`
	MissedMate int         `json:"missedMate,omitempty"`
	// Exact says that both scores are results under best play.
	Exact   bool   `json:"exact,omitempty"`
	Network string `json:"network"`
}

func verdictOf(before game.State, note *reviewNote) *verdictOnMove {
	if note == nil {
		return nil
	}
	j := note.judgement()
	return &verdictOnMove{
		j.Mark(), review.Rounded(review.Expected(j.Best)), review.Rounded(review.Expected(j.Played)),
		namesOf(before, j.Best.Moves), j.MissedMate(), j.Exact(), note.Network,
	}
}

// A reviewStep is a verdict on the move that led to a frame.
type reviewStep struct {
	Frame  int            `json:"frame"`
	Review *verdictOnMove `json:"review"`
}

const maxReviewThreads = 8

// review judges the plies in view that this network has not judged yet, and sends a line of JSON for each.
func (s *site) review(w http.ResponseWriter, r *http.Request) (any, error) {
	t, o, err := s.readTableRequest(w, r)
	if err != nil {
		return nil, err
	}
	threads := min(runtime.GOMAXPROCS(0), maxReviewThreads)
	release, err := s.startJob(r.Context(), int64(threads)*review.TableBytes+networkBytes)
	if err != nil {
		return nil, err
	}
	defer release()
	network, name, err := s.network(t.game, o.Network)
	if err != nil {
		return nil, err
	}
	line, plies, places, err := t.unreviewed(name)
	if err != nil {
		return nil, err
	}
	reviewer, err := review.New(network, t.game, threads, s.reviewNodes)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	send := streamTo(w, cancel)
	// It fails only if the client has left.
	_ = reviewer.Review(ctx, plies, func(i int, j review.Judgement) {
		note := reviewNoteOf(j, plies[i].Before, name)
		t.keep(line, places[i], note)
		send(reviewStep{places[i] + 1, verdictOf(plies[i].Before, note)})
	})
	return nil, nil
}

// unreviewed returns the line in view, and those of its plies that a network has yet to judge, with their places in it.
func (t *table) unreviewed(network string) (line []*node, plies []review.Ply, places []int, err error) {
	t.Lock()
	defer t.Unlock()
	if !t.setup.Study && !t.verdict().Over() {
		return nil, nil, nil, refuse(http.StatusConflict, "notOver", "a game is reviewed once it is over")
	}
	_, moves := t.shownOf(t.plies)
	for i, p := range review.Plies(t.start, moves) {
		if note := t.plies[i].Review; note == nil || note.Network != network {
			plies, places = append(plies, p), append(places, i)
		}
	}
	return slices.Clone(t.plies), plies, places, nil
}

// keep stores the review of one of a line's plies. In a study, its better line replaces an earlier review's.
func (t *table) keep(line []*node, place int, note *reviewNote) {
	t.Lock()
	defer t.Unlock()
	judged, from := line[place], t.root
	judged.Review, judged.comment = note, review.WithRemark(judged.comment, "")
	if t.version++; !t.setup.Study {
		return
	}
	if place > 0 {
		from = line[place-1]
	}
	before, _ := t.shownOf(line[:place])
	var existing []record.Line
	from.children = slices.DeleteFunc(from.children, func(p *node) bool {
		if p == judged {
			return false
		}
		l := t.lineFrom(before, p, nil, false)
		stale := review.IsBetterLine(l) && p != from.children[0] && !slices.Contains(t.plies, p)
		if !stale {
			existing = append(existing, l)
		}
		return stale
	})
	if better, due := note.judgement().BetterLine(before, record.ICCS, existing); due && len(from.children) > 0 {
		// A line that would pass the limit on plies stops there.
		_ = from.graft(better, before, place)
	}
}

// summary says how each seat played in a line. The network is "" unless one has judged every ply.
func (t *table) summary(line []*node) (seats [2]review.Summary, network string) {
	s := t.start.Clone()
	for _, p := range line {
		if p.Review == nil || p.Review.Network != line[0].Review.Network {
			return [2]review.Summary{}, ""
		}
		seats[s.Mover()].Add(p.Review.judgement())
		t.playShown(s, p, nil)
		network = p.Review.Network
	}
	return seats, network
}
