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
}

func verdictOf(before game.State, j *review.Judgement) *verdictOnMove {
	if j == nil {
		return nil
	}
	return &verdictOnMove{j.Mark(), review.Rounded(review.Expected(j.Best)), review.Rounded(review.Expected(j.Played)), namesOf(before, j.Best.Moves), j.MissedMate()}
}

// A reviewStep is a verdict on the move that led to a frame.
type reviewStep struct {
	Frame  int            `json:"frame"`
	Review *verdictOnMove `json:"review"`
}

// review judges the plies that lack it, and sends a line of JSON for each.
func (s *site) review(w http.ResponseWriter, r *http.Request) (any, error) {
	t, o, err := s.readTableRequest(w, r)
	if err != nil {
		return nil, err
	}
	plies, places, version, err := t.unreviewed()
	if err != nil {
		return nil, err
	}
	threads := min(runtime.GOMAXPROCS(0), maxReviewThreads)
	release, err := s.startJob(r.Context(), int64(threads)*review.TableBytes+networkBytes)
	if err != nil {
		return nil, err
	}
	defer release()
	network, err := s.network(t.game, o.Network)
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
	// It fails only if the client has left, or the line has changed.
	_ = reviewer.Review(ctx, plies, func(i int, j review.Judgement) {
		if !t.keep(places[i], &j, version) {
			cancel()
			return
		}
		send(reviewStep{places[i] + 1, verdictOf(plies[i].Before, &j)})
	})
	return nil, nil
}

const maxReviewThreads = 8

func (t *table) unreviewed() (plies []review.Ply, places []int, version int, err error) {
	t.Lock()
	defer t.Unlock()
	if !t.study && !t.verdict.Over() {
		return nil, nil, 0, errNotOver
	}
	_, moves := t.shownOf(t.plies)
	for i, p := range review.Plies(t.start, moves) {
		if t.plies[i].judged == nil {
			plies, places = append(plies, p), append(places, i)
		}
	}
	return plies, places, t.version, nil
}

// keep stores a judgement, unless the line has changed.
func (t *table) keep(place int, j *review.Judgement, version int) bool {
	t.Lock()
	defer t.Unlock()
	if t.version == version {
		t.plies[place].judged = j
	}
	return t.version == version
}

// report returns the review of a line, if it is whole.
func (t *table) report(l line) (r review.Report, whole bool) {
	if len(l.plies) == 0 || slices.ContainsFunc(l.plies, func(p ply) bool { return p.judged == nil }) {
		return r, false
	}
	_, moves := t.shownOf(l.plies)
	r.Plies = review.Plies(t.start, moves)
	for _, p := range l.plies {
		r.Judgements = append(r.Judgements, *p.judged)
	}
	return r, true
}

// withReview annotates a line's record, if it has been reviewed.
func (t *table) withReview(g record.Game, l line) record.Game {
	r, whole := t.report(l)
	if r.Game = g; !whole {
		return g
	}
	return r.Annotated(record.ICCS)
}

// studyOfTable opens a copy of a finished game, with its review, in which moves may be tried.
func (s *site) studyOfTable(w http.ResponseWriter, r *http.Request) (any, error) {
	t, _, err := s.readTableRequest(w, r)
	if err != nil {
		return nil, err
	}
	t.Lock()
	defer t.Unlock()
	if !t.verdict.Over() {
		return nil, errNotOver
	}
	study, err := readKept(t.pgn(t.line, t.tags))
	if err != nil {
		return nil, err
	}
	for i, p := range t.plies {
		study.plies[i].judged, study.plies[i].comment = p.judged, p.comment
	}
	study.verdict = t.verdict
	return s.admit(r.Context(), study)
}

var errNotOver = refuse(http.StatusConflict, "a game is reviewed once it is over")
