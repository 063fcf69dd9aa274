package opening

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode"

	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"chuhe/data/record"
	"chuhe/game"
)

// ReadBook reads a file of openings: game records, a table with a column named
// fen or moves, or lines that each hold a FEN, moves, or "FEN moves MOVES".
// It cuts each after plies, unless that is 0, and drops any that reaches the
// same position as an earlier one. It tells warn of those that it leaves out because their game is over.
func ReadBook(path string, g game.Game, plies int, warn func(error)) ([]Opening, error) {
	content, err := readBounded(path)
	if err != nil {
		return nil, err
	}
	return parseBook(path, content, g, plies, warn)
}

type bookReader struct {
	name     string
	game     game.Game
	plies    int
	openings []Opening
	reached  map[uint64]bool
	// finished counts the openings that end their game, and firstFinished says where and how the first does.
	finished      int
	firstFinished error
}

func parseBook(name string, content []byte, g game.Game, plies int, warn func(error)) ([]Opening, error) {
	b := &bookReader{name: name, game: g, plies: plies, reached: map[uint64]bool{}}
	switch err := b.read(content); {
	case err != nil:
		return nil, err
	case len(b.openings) == 0 && b.finished > 0:
		return nil, fmt.Errorf("%s: %w", name, b.firstFinished)
	case len(b.openings) == 0:
		return nil, fmt.Errorf("%s holds no opening", name)
	case b.finished > 0:
		warn(fmt.Errorf("%s: %d of the openings are left out, as no game can go on from them; the first is %w", name, b.finished, b.firstFinished))
	}
	return b.openings, nil
}

func (b *bookReader) read(content []byte) error {
	decoded, _, err := transform.Bytes(textunicode.BOMOverride(transform.Nop), content)
	if err != nil {
		return fmt.Errorf("%s: %w", b.name, err)
	}
	if isRecords(decoded) {
		return b.readRecords(content)
	}
	if err = b.readText(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(decoded))); err != nil {
		return cmp.Or(foreignFormat(b.name, content), fmt.Errorf("%s: %w", b.name, err))
	}
	return nil
}

// A finishedError is that of an opening after which the game is over, as a short game's may be.
type finishedError struct{ error }

// passOver notes an opening whose game is over, and returns any other error with its place.
func (b *bookReader) passOver(err error, place string, number int) error {
	if err == nil {
		return nil
	}
	placed := fmt.Errorf("%s %d: %w", place, number, err)
	if !errors.As(err, new(finishedError)) {
		return placed
	}
	b.finished, b.firstFinished = b.finished+1, cmp.Or(b.firstFinished, placed)
	return nil
}

var (
	// recordMark is what marks a file of game records: the start of XQF or a file of CCBridge, a tag of PGN or
	// DhtmlXQ, PlayOK's header, or a line that starts at move 2.
	recordMark = regexp.MustCompile(`\AXQ|\ACCBridge|<ChineseChessRecord|(?m)^\s*(\[\w+\s+"|FORMAT\s|2\.\s)|\[DhtmlXQ`)
	// tableHeader is a row with a cell named fen or moves.
	tableHeader = regexp.MustCompile(`(?i)(^|[\t,;]) *"?(fen|moves)"? *([\t,;]|$)`)
	movesOrFEN  = regexp.MustCompile(`(?i)\b[a-i]\d-?[a-i]\d\b|(/\w+){3}`)
	// number is a move's number, or a figure that stands alone.
	number = regexp.MustCompile(`^([-+]?\d+(\.\d+)?$|\d+\.+)`)
)

func (b *bookReader) readText(text string) error {
	lines := strings.Split(text, "\n")
	if i := slices.IndexFunc(lines, isTableHeader); i >= 0 {
		// A title above the header is blanked, which keeps the lines' numbers.
		return b.readTable(strings.Repeat("\n", i)+strings.Join(lines[i:], "\n"), lines[i])
	}
	for i, line := range lines {
		if line, _, _ = strings.Cut(line, "#"); strings.TrimFunc(line, isSeparator) == "" || isComment(line) {
			continue
		}
		err := b.add(splitLine(line))
		if bare, ok := withoutRemarks(line); err != nil && ok {
			err = b.add(splitLine(bare))
		}
		if err := b.passOver(err, "line", i+1); err != nil {
			return err
		}
	}
	return nil
}

func isComment(line string) bool {
	bare, ok := withoutRemarks(line)
	return ok && strings.TrimSpace(bare) == "" && !movesOrFEN.MatchString(line)
}

var (
	// epdLine is a board, a side and any dashes or counters, and then the first of some operations.
	epdLine = regexp.MustCompile(`^\s*((?:\w+/){3}\S+\s+[wrb])((?:\s+[-\d]+)*)\s+[A-Za-z]\w*(\s[^;]*)?;`)
	// firstIsMove matches what begins with a move, as a title does not.
	firstIsMove = regexp.MustCompile(`(?i)^[\s"]*(moves\b|[a-i]\d-?[a-i]\d\b|[a-z][\d+-][-+.=]\d\b|\S\S[进進退平]\S([\s;,]|$))`)
	epdCounter  = regexp.MustCompile(`\b(hmvc|fmvn)\s+(\d+)\s*;`)
)

// withoutRemarks returns a line without its EPD operations, or the title after its semicolon, if it has either.
func withoutRemarks(line string) (bare string, ok bool) {
	if match := epdLine.FindStringSubmatch(line); match != nil && !firstIsMove.MatchString(line[len(match[1])+len(match[2]):]) {
		counters := map[string]string{}
		for _, operation := range epdCounter.FindAllStringSubmatch(line, -1) {
			counters[operation[1]] = operation[2]
		}
		if len(counters) == 0 {
			return match[1] + match[2], true
		}
		return fmt.Sprintf("%s - - %s %s", match[1], cmp.Or(counters["hmvc"], "0"), cmp.Or(counters["fmvn"], "1")), true
	}
	bare, title, ok := strings.Cut(line, ";")
	return bare, ok && !firstIsMove.MatchString(title)
}

func isTableHeader(line string) bool {
	return tableHeader.MatchString(line) && !strings.HasPrefix(line, "#") && !movesOrFEN.MatchString(line)
}

func isSeparator(c rune) bool { return unicode.IsSpace(c) || c == ',' || c == ';' || c == '"' }

// splitLine splits a line into a FEN and moves. It takes the words of a position command too.
func splitLine(line string) (fen, moves string) {
	words := strings.FieldsFunc(line, isSeparator)
	for len(words) > 0 && slices.Contains([]string{"position", "fen", "startpos"}, words[0]) {
		words = words[1:]
	}
	if i := slices.Index(words, "moves"); i >= 0 {
		return strings.Join(words[:i], " "), strings.Join(words[i+1:], " ")
	}
	if len(words) > 0 && strings.Contains(words[0], "/") {
		return strings.Join(words, " "), ""
	}
	return "", strings.Join(words, " ")
}

func (b *bookReader) readTable(text, header string) error {
	table := csv.NewReader(strings.NewReader(text))
	table.Comma, table.Comment, table.FieldsPerRecord, table.LazyQuotes = '\t', '#', -1, true
	if i := strings.IndexAny(header, "\t,;"); i >= 0 {
		table.Comma = rune(header[i])
	}
	names, err := table.Read()
	for err == nil {
		var row []string
		if row, err = table.Read(); err != nil {
			break
		}
		fen, moves := cell(names, row, "fen"), cell(names, row, "moves")
		if fen+moves == "" {
			continue
		}
		line, _ := table.FieldPos(0)
		if err := b.passOver(b.add(fen, moves), "line", line); err != nil {
			return err
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func cell(names, row []string, name string) string {
	i := slices.IndexFunc(names, func(n string) bool { return strings.EqualFold(strings.TrimFunc(n, isSeparator), name) })
	if i < 0 || i >= len(row) {
		return ""
	}
	return strings.TrimFunc(row[i], isSeparator)
}

// add reads an opening. Numbers among its moves are skipped.
func (b *bookReader) add(fen, moves string) error {
	o := Opening{FEN: fen}
	state, err := o.Start(b.game)
	if err != nil {
		return err
	}
	plies := 0
	for _, word := range strings.FieldsFunc(moves, isSeparator) {
		if word = number.ReplaceAllString(word, ""); word == "" {
			continue
		}
		plies++
		if o.Moves, err = record.PlayPly(state, word, o.Moves); err != nil {
			return fmt.Errorf("move %d: %w", plies, err)
		}
	}
	if fen == "" && moves != "" && len(o.Moves) == 0 {
		return fmt.Errorf("%.40q is neither a FEN nor moves", moves)
	}
	return b.keep(o, b.plies)
}

// keep adds an opening of legal moves, cut after plies unless that is 0.
func (b *bookReader) keep(o Opening, plies int) error {
	state, err := o.Start(b.game)
	if err != nil {
		return err
	}
	kept := Opening{}
	if fen := state.FEN(); fen != b.game.Start().FEN() {
		kept.FEN = fen
	}
	plies = cmp.Or(plies, len(o.Moves))
	for _, m := range o.Moves {
		if state.Mover() != game.Chance {
			if plies--; plies < 0 {
				break
			}
		}
		if !slices.Contains(state.AppendMoves(nil), m) {
			return errors.New("an opening must name each covered piece that is captured")
		}
		state.Play(m)
		kept.Moves = append(kept.Moves, m)
	}
	if verdict := game.Judge(state); verdict.Over() {
		return finishedError{fmt.Errorf("the game is already over (%s) after %d plies", verdict.Reason, len(kept.Moves))}
	}
	if !b.reached[state.Key()] {
		b.reached[state.Key()], b.openings = true, append(b.openings, kept)
	}
	return nil
}

// readRecords takes an opening from each game of a record file. Unless a length
// is given, a game with a result is cut to the default, and any other is taken whole.
func (b *bookReader) readRecords(content []byte) error {
	number := 0
	for g, err := range record.Read(bytes.NewReader(content), b.name) {
		if err != nil {
			return err
		}
		if number++; g.Name() != b.game.Name() {
			return fmt.Errorf("%s: game %d is of %s, not %s", b.name, number, g.Name(), b.game.Name())
		}
		plies := b.plies
		if plies == 0 && g.Result != game.Ongoing {
			plies = DefaultPlies
		}
		if err := b.passOver(b.keep(Opening{g.Start, g.Moves}, plies), "game", number); err != nil {
			return fmt.Errorf("%s: %w", b.name, err)
		}
	}
	return nil
}
