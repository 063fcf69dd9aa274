package tournament

import (
	"cmp"
	"context"
	"iter"
	"sync"

	"golang.org/x/sync/errgroup"

	"chuhe/internal/match/arena"
)

// A Leg is some games of one match, which one worker plays in a row.
type Leg struct {
	// Match is called when the leg's turn comes, so that it may load its players then. If it returns nil, the leg is passed over.
	Match func() (*arena.Match, error)
	Games []int
	// Finished is called with each game.
	Finished func(*arena.Played) error
}

// PlayLegs plays the legs in order, so many at a time. No two calls of Finished overlap.
// If ctx ends, it drops the games in progress and returns ctx's error.
func PlayLegs(ctx context.Context, workers int, legs iter.Seq[Leg]) error {
	var finishing sync.Mutex
	group, playing := errgroup.WithContext(ctx)
	group.SetLimit(workers)
	for leg := range legs {
		if playing.Err() != nil {
			break
		}
		group.Go(func() error {
			match, err := leg.Match()
			if match == nil || err != nil {
				return err
			}
			return match.PlayGames(playing, leg.Games, func(p *arena.Played) error {
				finishing.Lock()
				defer finishing.Unlock()
				return leg.Finished(p)
			})
		})
	}
	return cmp.Or(group.Wait(), ctx.Err())
}
