package protocol

import (
	"fmt"
	"slices"
	"strings"

	"chuhe/game/xiangqi"
)

// The options by which a GUI asks for Fairy-Stockfish's ranks, or declines them.
const (
	VariantOption = "UCI_Variant"
	RanksOption   = "Ranks"
	RanksFrom0    = "0-9"
	RanksFrom1    = "1-10"
)

const (
	// noVariant is the default, because some GUIs send every default back, and only one for Fairy-Stockfish would name xiangqi.
	noVariant = "none"
	// Under variantRanks, naming the variant asks for ranks 1 to 10. Under autoRanks only the GUI's moves do.
	variantRanks, autoRanks = "variant", "auto"
)

func (f *uciFrontEnd) rankOptions() []Option {
	combo := func(name string, field *string, choices ...string) Option {
		*field = choices[0]
		return Option{Name: name, Type: Combo, Default: choices[0], Choices: choices, Set: func(value string) error {
			if value = strings.ToLower(value); !slices.Contains(choices, value) {
				return fmt.Errorf("%.20q is not among %s", value, strings.Join(choices, ", "))
			}
			if *field != value {
				*field = value
				f.chooseRanks()
			}
			return nil
		}}
	}
	return []Option{combo(VariantOption, &f.variant, noVariant, xiangqi.Name), combo(RanksOption, &f.ranks, variantRanks, autoRanks, RanksFrom0, RanksFrom1)}
}

func (f *uciFrontEnd) chooseRanks() {
	if f.dialect = UCI; f.wording == (uci{}) && (f.ranks == RanksFrom1 || f.ranks == variantRanks && f.variant == xiangqi.Name) {
		f.dialect = UCI10
	}
}

// readPosition changes the numbering of ranks if that is in doubt, and the moves are legal only in the other.
func (f *uciFrontEnd) readPosition(text string) Position {
	p := f.dialect.readPosition(f.engine.Game(), text)
	inDoubt := f.wording == (uci{}) && (f.ranks == autoRanks || f.ranks == variantRanks && f.variant == xiangqi.Name)
	if p.Err == nil || !inDoubt {
		return p
	}
	other := map[Dialect]Dialect{UCI: UCI10, UCI10: UCI}[f.dialect]
	if reread := other.readPosition(f.engine.Game(), text); reread.Err == nil {
		f.dialect, p = other, reread
	}
	return p
}
