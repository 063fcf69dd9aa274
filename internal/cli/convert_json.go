package cli

import (
	"encoding/json"
	"io"

	"chuhe/data/record"
	"chuhe/game"
)

type gameJSON struct {
	Game     string            `json:"game,omitempty"`
	FEN      string            `json:"fen"`
	Moves    []string          `json:"moves"`
	FinalFEN string            `json:"final_fen"`
	Result   string            `json:"result"`
	Tags     map[string]string `json:"tags"`
	annotationsJSON
	Error string `json:"error,omitempty"`
}

type lineJSON struct {
	Moves []string `json:"moves"`
	annotationsJSON
}

type annotationsJSON struct {
	Comments   map[int]string     `json:"comments,omitempty"`
	Signs      map[int][]string   `json:"signs,omitempty"`
	Variations map[int][]lineJSON `json:"variations,omitempty"`
}

// lineAsJSON leaves s as it was.
func lineAsJSON(l record.Line, s game.State) (lineJSON, error) {
	out := lineJSON{make([]string, 0, len(l.Moves)), annotationsJSON{Comments: l.Comments, Signs: l.Signs}}
	if len(l.Variations) > 0 {
		out.Variations = map[int][]lineJSON{}
	}
	err := l.Walk(s, func(before int, ply []game.Move) error {
		out.Moves = append(out.Moves, record.PlyWord(s, ply))
		for _, v := range l.Variations[before] {
			variation, err := lineAsJSON(v, s)
			if err != nil {
				return err
			}
			out.Variations[before] = append(out.Variations[before], variation)
		}
		return nil
	})
	return out, err
}

func jsonWriter(out io.Writer) gameWriter {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return func(g record.Game, flaw error) error {
		state, err := g.First()
		if err != nil {
			return err
		}
		main, err := lineAsJSON(g.MainLine(), state)
		if err != nil {
			return err
		}
		line := gameJSON{Game: g.Variant, FEN: state.FEN(), Moves: main.Moves, Result: g.Result.String(), Tags: tagsOf(g), annotationsJSON: main.annotationsJSON}
		for _, m := range g.Moves {
			state.Play(m)
		}
		if line.FinalFEN = state.FEN(); flaw != nil {
			line.Error = flaw.Error()
		}
		return encoder.Encode(line)
	}
}

func tagsOf(g record.Game) map[string]string {
	tags := make(map[string]string, len(g.Tags))
	for _, tag := range g.Tags {
		tags[tag.Name] = tag.Value
	}
	return tags
}
