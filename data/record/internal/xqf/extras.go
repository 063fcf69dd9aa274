package xqf

import (
	"regexp"
	"strings"

	"chuhe/data/record/internal/draft"
	"chuhe/data/record/internal/notation"
)

// XQF has no place for signs, and little for tags. They travel as the first lines of a comment,
// where people can read them too: `[Round "3"]` before the first move, and `[!? $14]` after any other.

var (
	tagLine  = regexp.MustCompile(`^\[([\pL\pN_]+) "(.*)"\](?:\n|$)`)
	signLine = regexp.MustCompile(`^\[((?:[!?]{1,2}|\$\d{1,3})(?: \$\d{1,3})*)\](?:\n|$)`)
)

func withTags(comment string, tags []draft.Tag) string {
	var text strings.Builder
	for _, tag := range tags {
		text.WriteString("[" + tag.Name + ` "` + tag.Value + "\"]\n")
	}
	return strings.TrimSpace(text.String() + comment)
}

// addOpeningComment also takes its tags. One replaces the header's field of its name, which was cut short.
func addOpeningComment(d *draft.Draft, comment string) {
	for tag := tagLine.FindStringSubmatch(comment); tag != nil && d.Err == nil; tag = tagLine.FindStringSubmatch(comment) {
		if tag[1] != "FEN" {
			d.SetTag(tag[1], tag[2])
		} else if board, _, _ := strings.Cut(d.FEN, " "); strings.HasPrefix(tag[2], board+" ") {
			// It adds the counters, unless another program has changed the position since.
			d.FEN = tag[2]
		}
		comment = comment[len(tag[0]):]
	}
	d.AddComment(comment)
}

func withSigns(comment string, signs []string) string {
	if len(signs) == 0 {
		return comment
	}
	text := "[" + signs[0]
	for _, sign := range signs[1:] {
		text += " " + notation.SignCode(sign)
	}
	return strings.TrimSpace(text + "]\n" + comment)
}

// addMoveComment also takes its signs.
func addMoveComment(d *draft.Draft, comment string) {
	if signs := signLine.FindStringSubmatch(comment); signs != nil {
		for text := range strings.FieldsSeq(signs[1]) {
			sign, _ := notation.ScanSign([]rune(text))
			d.AddSign(sign)
		}
		comment = comment[len(signs[0]):]
	}
	d.AddComment(comment)
}
