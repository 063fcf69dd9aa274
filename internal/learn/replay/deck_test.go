package replay

import (
	"testing"

	"chuhe/data"
	"chuhe/game"
)

func TestADeckDealsEveryPositionOnceBeforeAnyAgain(t *testing.T) {
	window := NewWindow(testGameType(), 3000, Targets{})
	window.count, window.added = 3000, 100 // Most were put back after a resume.
	for _, newest := range []int{1, 2, 255, 256, 1000, 5000} {
		span := min(newest, window.count)
		cards := make([]Card, 2*span)
		window.NewDeck(0xC0FFEE<<40+7).Deal(cards, newest)
		seen := map[uint64]bool{}
		for i, card := range cards[:span] {
			if age := window.added - 1 - card.serial; age >= uint64(span) || seen[age] {
				t.Fatalf("of the newest %d, the position of age %d is too old, or was dealt twice", newest, age)
			}
			seen[window.added-1-card.serial] = true
			if again := cards[span+i]; again != (Card{card.serial, card.Use + 1}) {
				t.Fatalf("of the newest %d, %v is followed a lap later by %v, want its next use", newest, card, again)
			}
		}
	}
}

func TestEveryPositionOfAGrowingWindowIsUsedAlike(t *testing.T) {
	const total, perGame, perBatch = 400_000, 80, 200 // a reuse of 2.5
	window := NewWindow(testGameType(), 0, Targets{})
	deck, cards, uses := window.NewDeck(1), make([]Card, perBatch), make([]int, total)
	for window.added < total {
		window.added += perGame
		window.count = min(int(window.added), 1000+int(window.added)*3/10)
		deck.Deal(cards, window.count)
		for _, card := range cards {
			uses[card.serial]++
		}
	}
	// In a window that grows, a position meets ln(1/0.7)/0.3 times the reuse, which is nearly 3. The newest are still in it.
	for serial := total / 20; serial < total*6/10; serial++ {
		if n := uses[serial]; n < 2 || n > 4 {
			t.Fatalf("position %d was used %d times, want 2 to 4", serial, n)
		}
	}
}

func TestACardShowsItsPositionAfterTheWindowMoves(t *testing.T) {
	const capacity = 1000
	window := NewWindow(testGameType(), capacity, Targets{})
	var keys []uint64
	add := func(games []*data.Game) {
		for _, g := range games {
			_, _ = g.Replay(testGameType(), func(_ *data.Ply, s game.State, _ []game.Move) { keys = append(keys, s.Key()) })
			if err := window.Add(g); err != nil {
				t.Fatal(err)
			}
		}
	}
	add(randomGames(10))
	cards := make([]Card, capacity)
	window.NewDeck(0).Deal(cards, capacity)
	add(randomGames(1))
	shown, gone := 0, 0
	for card, e := range window.NewSampler().Show(cards) {
		if shown++; int(card.serial) < len(keys)-capacity {
			gone++
		} else if e.State.Key() != keys[card.serial] {
			t.Fatalf("the card of position %d shows another", card.serial)
		}
	}
	if shown != capacity || gone == 0 || gone == shown {
		t.Errorf("%d cards were shown, and %d had left the window; want all %d, and some of them gone", shown, gone, capacity)
	}
}
