package ccbridge

import (
	"bytes"
	"encoding/xml"
	"io"
	"strconv"
	"strings"

	"chuhe/data/record/internal/draft"
	"chuhe/data/record/internal/notation"
	"chuhe/internal/flaw"
)

// MatchesXML reports whether a text begins as CBF does.
func MatchesXML(head []byte) bool {
	return bytes.HasPrefix(bytes.TrimLeft(head, "\uFEFF \t\r\n"), []byte("<")) && bytes.Contains(head, []byte("<ChineseChessRecord"))
}

type document struct {
	Head struct {
		Facts []struct {
			XMLName xml.Name
			Text    string `xml:",chardata"`
		} `xml:",any"`
	}
	Moves []struct {
		Value   string `xml:"value,attr"`
		End     string `xml:"end,attr"`
		Branch  string `xml:"branch,attr"`
		Comment string `xml:",chardata"`
	} `xml:"MoveList>Move"`
}

// noMove is the value of the node that holds the opening comment.
const noMove = "00-00"

// ParseXML reads a CBF file, whose text is UTF-8 by now whatever it declares.
func ParseXML(text io.Reader) *draft.Draft {
	decoder := xml.NewDecoder(text)
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	var doc document
	err := decoder.Decode(&doc)
	facts := map[string]string{}
	for _, fact := range doc.Head.Facts {
		facts[fact.XMLName.Local] = strings.TrimSpace(fact.Text)
	}
	result, _ := strconv.Atoi(facts["RecordResult"])
	d := &draft.Draft{FEN: facts["FEN"], Result: results[result]}
	for _, field := range fields {
		if value := facts[field.element]; value != "" {
			d.AddTag(field.tag, value)
		}
	}
	lines := draft.DepthFirst{Draft: d}
	for i, m := range doc.Moves {
		first, second, _ := strings.Cut(m.Value, "-")
		from, fromOK := draft.SquareOfDigits(first)
		to, toOK := draft.SquareOfDigits(second)
		switch {
		case i == 0 && m.Value == noMove:
		case fromOK && toOK && len(m.Value) == len(noMove):
			lines.Add(notation.FromSquares(from, to), isSet(m.Branch))
		case d.InVariation():
			lines.Add(notation.OffBoard(), isSet(m.Branch))
		default:
			d.FailAtNextPly(flaw.New("notAMove", "%.20q is not a move like 77-47", m.Value))
		}
		if d.AddComment(m.Comment); !lines.Next(!isSet(m.End)) {
			break
		}
	}
	if err != nil {
		lines.Fail(err, "CBF")
	}
	return d
}

func isSet(attribute string) bool { return attribute != "" && attribute != "0" }
