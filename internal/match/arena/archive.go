package arena

import (
	"errors"
	"os"
)

// An Archive saves the games of a match or a tournament as they finish: in a journal, from which
// they can be resumed, and as PGN.
type Archive struct {
	matches Matches
	journal *journal
	pgn     *os.File
}

// Matches are played together. Each one's Pairing is its place here.
type Matches []*Match

// OpenArchive is that of [Matches], for one match.
func (m *Match) OpenArchive(journalPath, pgnPath string, tally *Tally) (*Archive, error) {
	return Matches{m}.OpenArchive(journalPath, pgnPath, tally.Add)
}

// OpenArchive opens or creates the two files, either of which may be "" for none,
// and calls add with the journal's games.
func (ms Matches) OpenArchive(journalPath, pgnPath string, add func(*Played)) (a *Archive, err error) {
	a = &Archive{matches: ms}
	var earlier []*Played
	if journalPath != "" {
		if a.journal, earlier, err = ms.openJournal(journalPath); err != nil {
			return nil, err
		}
	}
	if pgnPath != "" {
		if a.pgn, err = ms.openPGN(pgnPath, earlier); err != nil {
			return nil, errors.Join(err, a.Close())
		}
	}
	for _, p := range earlier {
		add(p)
	}
	return a, nil
}

// Add saves a game, which then survives the death of this process. The journal
// comes first, since the PGN can be rebuilt from it.
func (a *Archive) Add(p *Played) (err error) {
	if a.journal != nil {
		err = a.journal.write(p)
	}
	if a.pgn != nil && err == nil {
		err = a.matches[p.Pairing].writePGN(a.pgn, p)
	}
	return err
}

// Close closes the files.
func (a *Archive) Close() (err error) {
	if a.journal != nil {
		err = a.journal.close()
	}
	if a.pgn != nil {
		err = errors.Join(err, a.pgn.Close())
	}
	return err
}
