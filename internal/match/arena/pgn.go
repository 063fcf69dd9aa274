package arena

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"chuhe/data/record"
	"chuhe/game"
	"chuhe/internal/play/protocol"
	"chuhe/internal/store/output"
)

// openPGN opens or creates a PGN file, and appends those of the match's earlier
// games that it lacks, as it may after the match was killed.
func (ms Matches) openPGN(files Files, earlier []*Played) (*os.File, error) {
	file, err := files.Guard.Append(files.PGN, output.PGN)
	if err != nil {
		return nil, err
	}
	if err := ms.catchUpPGN(file, earlier); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

func (ms Matches) catchUpPGN(file *os.File, earlier []*Played) error {
	if info, err := file.Stat(); err != nil || len(earlier) == 0 || !info.Mode().IsRegular() {
		return err
	}
	unread, err := os.ReadFile(file.Name())
	if err != nil {
		return err
	}
	var text bytes.Buffer
	for _, p := range earlier {
		text.Reset()
		if err := ms[p.Pairing].writePGN(&text, p); err != nil {
			return err
		}
		// The tags are left out of the search, as a player may have been renamed.
		_, moves, _ := bytes.Cut(text.Bytes(), []byte("\n\n"))
		if _, rest, found := bytes.Cut(unread, moves); found {
			unread = rest
		} else if _, err := text.WriteTo(file); err != nil {
			return err
		}
	}
	return nil
}

func (m *Match) writePGN(w io.Writer, p *Played) error {
	seats := record.PlayerTags(m.Game.Name())
	g := record.Game{
		Tags: []record.Tag{
			{Name: "Event", Value: "Chuhe arena"},
			{Name: "Date", Value: p.Date},
			{Name: "Round", Value: fmt.Sprintf("%d.%d", p.Index/2+1, p.Index%2+1)},
			{Name: seats[game.First], Value: m.Players[p.PlayerAt(game.First)].Spec.Name},
			{Name: seats[game.Second], Value: m.Players[p.PlayerAt(game.Second)].Spec.Name},
			{Name: "Termination", Value: p.Reason},
		},
		Start: p.Opening.FEN, Moves: p.moves(), Result: p.Result, Comments: map[int]string{},
	}
	g.SetGame(m.Game.Name())
	state, err := g.First()
	if err != nil {
		return err
	}
	last := 0
	for i, move := range g.Moves {
		if state.Mover() != game.Chance {
			if last++; i >= len(p.Opening.Moves) {
				g.Comments[last] = p.Plies[i-len(p.Opening.Moves)].comment()
			}
		}
		state.Play(move)
	}
	g.Comments[last] = strings.TrimPrefix(g.Comments[last]+", "+p.Ending(), ", ")
	return record.WritePGN(w, g, record.ICCS)
}

// comment returns what is known of the score in pawns, the time and the nodes: "+0.31 0.020s 800n".
func (p Ply) comment() string {
	text := fmt.Sprintf("%.3fs", p.Time.Seconds())
	if p.Nodes > 0 {
		text += fmt.Sprintf(" %dn", p.Nodes)
	}
	if !p.Scored {
		return text
	}
	if moves, ok := protocol.MovesToMate(p.Score); ok {
		return fmt.Sprintf("M%+d %s", moves, text)
	}
	return fmt.Sprintf("%+.2f %s", float64(p.Score)/100, text)
}
