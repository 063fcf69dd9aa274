package arena

import "errors"

// An Archive saves a match's games as they finish: in a journal, from which the
// match can be resumed, and as PGN.
type Archive struct {
	journal *journal
	pgn     *pgnFile
}

// OpenArchive opens or creates the two files, either of which may be "" for none,
// and adds the journal's games to tally.
func (m *Match) OpenArchive(journalPath, pgnPath string, tally *Tally) (a *Archive, err error) {
	a = new(Archive)
	var earlier []*Played
	if journalPath != "" {
		if a.journal, earlier, err = m.openJournal(journalPath); err != nil {
			return nil, err
		}
	}
	if pgnPath != "" {
		if a.pgn, err = m.openPGN(pgnPath, earlier); err != nil {
			return nil, errors.Join(err, a.Close())
		}
	}
	for _, p := range earlier {
		tally.Add(p)
	}
	return a, nil
}

// Add saves a game, which then survives the death of this process. The journal
// comes first, since the PGN can be made good from it.
func (a *Archive) Add(p *Played) (err error) {
	if a.journal != nil {
		err = a.journal.write(p)
	}
	if a.pgn != nil && err == nil {
		err = a.pgn.match.writePGN(a.pgn.file, p)
	}
	return err
}

// Close closes the files.
func (a *Archive) Close() (err error) {
	if a.journal != nil {
		err = a.journal.close()
	}
	if a.pgn != nil {
		err = errors.Join(err, a.pgn.file.Close())
	}
	return err
}
