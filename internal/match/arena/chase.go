package arena

import "fmt"

// chaseReason is how xiangqi's judge names a loss by the chase rule.
const chaseReason = "perpetual chase"

// ChaseLosses counts the games of a tally that a player lost by the chase rule, if it is an outside engine. Chuhe's own players know the rule.
func (m *Match) ChaseLosses(t *Tally, player int) int {
	if m.Players[player].Spec.Engine == "" {
		return 0
	}
	return t.chaseLosses[player]
}

// ChaseWarning returns nil if there were no such losses.
func ChaseWarning(engine string, losses int) error {
	if losses == 0 {
		return nil
	}
	return fmt.Errorf("%s lost %d of its games by perpetual chase. If it does not know that rule, it is stronger than this result says: play it with --rules check-only", engine, losses)
}
