package arena

import (
	"errors"
	"os"

	"chuhe/internal/store/output"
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

// Files says where an archive is. Either name may be "" for none.
type Files struct {
	Journal, PGN string
	Guard        output.Guard
}

// Check finds what would stop the files being written, before any player is loaded.
func (f Files) Check() (err error) {
	if f.Journal != "" {
		err = f.Guard.Check(f.Journal, journalKind)
	}
	if f.PGN != "" && err == nil {
		err = f.Guard.Check(f.PGN, output.PGN)
	}
	return err
}

// OpenArchive is that of [Matches], for one match.
func (m *Match) OpenArchive(files Files, tally *Tally) (*Archive, error) {
	return Matches{m}.OpenArchive(files, tally.Add)
}

// OpenArchive opens or creates the files, and calls add with the journal's games.
func (ms Matches) OpenArchive(files Files, add func(*Played)) (a *Archive, err error) {
	a = &Archive{matches: ms}
	var earlier []*Played
	if files.Journal != "" {
		if a.journal, earlier, err = ms.openJournal(files); err != nil {
			return nil, err
		}
	}
	if files.PGN != "" {
		if a.pgn, err = ms.openPGN(files, earlier); err != nil {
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
