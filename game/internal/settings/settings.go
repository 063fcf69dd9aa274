// Package settings has what several games' constructors share.
package settings

import (
	"fmt"

	"chuhe/game"
)

// ValidateFixed validates the rules of the named game, which has no choice of RepetitionLimit.
func ValidateFixed(r game.Rules, name string) error {
	if r.RepetitionLimit != 0 {
		return fmt.Errorf("repetition_limit is not a setting of %s", name)
	}
	return r.Validate()
}
