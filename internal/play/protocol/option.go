package protocol

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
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
	// Hidden, unless it is nil, says whether to leave it out of the list of options. It can be set all the same.
	Hidden func() bool
}

func listed(options []Option) []Option {
	return slices.DeleteFunc(slices.Clone(options), func(o Option) bool { return o.Hidden != nil && o.Hidden() })
}

// IsCalled takes either protocol's name, in any case.
func (o Option) IsCalled(name string) bool {
	return name != "" && (strings.EqualFold(name, o.Name) || strings.EqualFold(name, o.UCCIName))
}

// SetDefault sets the option, and makes the value the one that it is declared with.
func (o *Option) SetDefault(value string) error {
	if err := o.Set(value); err != nil {
		return err
	}
	switch o.Type {
	case Check:
		o.Default = strconv.FormatBool(checkValues[strings.ToLower(value)])
	case Combo:
		o.Default = strings.ToLower(value)
	default:
		o.Default = cmp.Or(value, o.Default)
	}
	return nil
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

var checkValues = map[string]bool{"true": true, "on": true, "1": true, "": true, "false": false, "off": false, "0": false}

// CheckOption returns an option that is off at first. Naming it with no value turns it on.
func CheckOption(name, ucciName string, field *bool) Option {
	return Option{Name: name, UCCIName: ucciName, Type: Check, Default: "false", Set: func(value string) error {
		on, known := checkValues[strings.ToLower(value)]
		if !known {
			return fmt.Errorf("%.20q is neither true nor false", value)
		}
		*field = on
		return nil
	}}
}
