package engine

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"chuhe/internal/protocol"
)

// An option is a setting that the GUI may change.
type option struct {
	// uci and ucci are its names. A protocol that does not offer it has none.
	uci, ucci string
	protocol.Offer
	set func(value string) error
}

func (o option) nameIn(d protocol.Dialect) string {
	if d == protocol.UCCI {
		return o.ucci
	}
	return o.uci
}

// setOption takes either protocol's names in both, as GUIs mix them.
func (e *engine) setOption(name, value string) {
	for _, o := range e.options {
		if name != "" && (strings.EqualFold(name, o.uci) || strings.EqualFold(name, o.ucci)) {
			if err := o.set(value); err != nil {
				e.tell(name + ": " + err.Error())
			}
			return
		}
	}
}

// spin returns an option for a whole number. One out of range gives the nearest in range.
func spin(uci, ucci string, initial, least, most int, set func(int) error) option {
	offer := protocol.Offer{Type: protocol.Spin, Default: strconv.Itoa(initial), Min: least, Max: most}
	return option{uci, ucci, offer, func(value string) error {
		n, err := strconv.Atoi(value)
		if err != nil && !errors.Is(err, strconv.ErrRange) {
			return fmt.Errorf("%.20q is not a whole number", value)
		}
		nearest := max(least, min(n, most))
		if err := set(nearest); err != nil || nearest == n {
			return err
		}
		return fmt.Errorf("%.20s is outside %d to %d, so it is %d", value, least, most, nearest)
	}}
}

func into(field *int) func(int) error {
	return func(n int) error {
		*field = n
		return nil
	}
}

// check returns an option that is off at first. Naming it with no value turns it on.
func check(uci, ucci string, field *bool) option {
	return option{uci, ucci, protocol.Offer{Type: protocol.Check, Default: "false"}, func(value string) error {
		switch strings.ToLower(value) {
		case "true", "on", "1", "":
			*field = true
		case "false", "off", "0":
			*field = false
		default:
			return fmt.Errorf("%.20q is neither true nor false", value)
		}
		return nil
	}}
}
