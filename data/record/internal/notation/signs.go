package notation

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// suffixes are the signs that PGN joins to a move, in the order of their codes from $1.
var suffixes = []string{"!", "?", "!!", "??", "!?", "?!"}

// spellings gives each sign that annotators write in the form that is kept: a suffix, or else PGN's code.
var spellings = func() map[string]string {
	table := map[string]string{}
	for _, row := range []string{
		"! !", "? ?", "!! !! ‼", "?? ?? ⁇", "!? !? ⁉", "?! ?! ⁈", "$7 □", "$10 =", "$13 ∞", "$14 ⩲ += +/=", "$15 ⩱ =+ =/+",
		"$16 ± +/-", "$17 ∓ -/+", "$18 +-", "$19 -+", "$22 ⨀ ⊙", "$26 ○", "$32 ⟳", "$36 ↑", "$40 →", "$44 =/∞ =∞", "$132 ⇆ ⇄",
		"$138 ⨁ ⊕", "$140 ∆ Δ", "$141 ∇", "$142 ⌓", "$145 RR", "$146 N TN",
	} {
		forms := strings.Fields(row)
		for _, spelling := range forms[1:] {
			table[spelling] = forms[0]
		}
	}
	return table
}()

// ScanSign reads the annotator's sign with which text begins, such as "!?", "⩲" or "$14". The length is 0 if there is none.
func ScanSign(text []rune) (sign string, length int) {
	const longest = len("$255")
	start := []rune(strings.Map(Narrow, string(text[:min(len(text), longest)])))
	for length = len(start); length > 0; length-- {
		spelling := string(start[:length])
		if digits, isCode := strings.CutPrefix(spelling, "$"); isCode {
			if code, err := strconv.ParseUint(digits, 10, 16); err == nil {
				return "$" + strconv.Itoa(int(code)), length
			}
		}
		// Letters are a sign only where no word goes on from them.
		inWord := unicode.IsUpper(start[0]) && length < len(text) && (unicode.IsLetter(text[length]) || isDigit(text[length]))
		if sign = spellings[spelling]; sign != "" && !inWord {
			return sign, length
		}
	}
	return "", 0
}

// SignCode returns the $ code of a sign that ScanSign returned.
func SignCode(sign string) string {
	if i := slices.Index(suffixes, sign); i >= 0 {
		return "$" + strconv.Itoa(i+1)
	}
	return sign
}
