package protocol

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// The types of an Option.
const (
	Check  = "check"
	Spin   = "spin"
	Combo  = "combo"
	String = "string"
	Button = "button"
)

// An Option is a setting that the client may change.
type Option struct {
	// Name is its name in UCI. A protocol does not offer an option that has no name in it.
	Name, UCCIName string
	Type, Default  string
	// Min and Max bound a Spin, and Choices are the values of a Combo.
	Min, Max int
	Choices  []string
	Set      func(value string) error
}

// declaration returns the parts of a declaration that UCI and UCCI put in different orders.
func (o Option) declaration() (initial, values string) {
	if o.Type != Button {
		initial = " default " + o.Default
	}
	if o.Type == Spin {
		values = fmt.Sprintf(" min %d max %d", o.Min, o.Max)
	}
	for _, choice := range o.Choices {
		values += " var " + choice
	}
	return initial, values
}

// SpinOption returns an option for a whole number. One out of range gives the nearest in range.
func SpinOption(name, ucciName string, initial, least, most int, set func(int) error) Option {
	return Option{Name: name, UCCIName: ucciName, Type: Spin, Default: strconv.Itoa(initial), Min: least, Max: most, Set: func(value string) error {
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

// CheckOption returns an option that is off at first. Naming it with no value turns it on.
func CheckOption(name, ucciName string, field *bool) Option {
	return Option{Name: name, UCCIName: ucciName, Type: Check, Default: "false", Set: func(value string) error {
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
