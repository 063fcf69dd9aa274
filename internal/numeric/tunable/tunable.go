// Package tunable reads the constants of a search from the tags of a struct, so that each is declared once:
//
//	Margin int `tune:"margin=66 20..200 8"`
//
// The tag holds the name, the default, the range, and the step by which a tuner
// tries the constant. A step of 0 keeps the tuner away. Fields are int or float32.
package tunable

import (
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
)

// A Constant is one field of a struct.
type Constant struct {
	Name                    string
	Default, Min, Max, Step float64
	field                   reflect.Value
}

// List returns the constants of the struct to which p points, in order.
func List(p any) (constants []Constant) {
	for field, value := range reflect.ValueOf(p).Elem().Fields() {
		c := Constant{field: value}
		words := strings.NewReplacer("=", " ", "..", " ").Replace(field.Tag.Get("tune"))
		if _, err := fmt.Sscan(words, &c.Name, &c.Default, &c.Min, &c.Max, &c.Step); err != nil {
			panic(fmt.Sprintf("tunable: the tag of %s: %v", field.Name, err))
		}
		constants = append(constants, c)
	}
	return constants
}

// Defaults returns a struct in which every constant has its default.
func Defaults[T any]() (params T) {
	for _, c := range List(&params) {
		c.store(c.Default)
	}
	return params
}

// Whole reports whether the constant takes only whole numbers.
func (c Constant) Whole() bool { return c.field.CanInt() }

// Value returns what the field holds.
func (c Constant) Value() float64 {
	if c.Whole() {
		return float64(c.field.Int())
	}
	return c.field.Float()
}

// Set changes the field, unless the value does not suit it.
func (c Constant) Set(value float64) error {
	if v := float32(value); !(v >= float32(c.Min) && v <= float32(c.Max)) {
		return fmt.Errorf("%s is %v, outside %v to %v", c.Name, v, c.Min, c.Max)
	}
	if c.Whole() && value != math.Round(value) {
		return fmt.Errorf("%s is %v, and must be a whole number", c.Name, value)
	}
	c.store(value)
	return nil
}

func (c Constant) store(value float64) {
	if c.Whole() {
		c.field.SetInt(int64(value))
	} else {
		c.field.SetFloat(value)
	}
}

// String returns the constant as a player's setting, such as "margin=66".
func (c Constant) String() string { return c.Name + "=" + strconv.FormatFloat(c.Value(), 'g', -1, 32) }

// OpenBench returns the constant as a line of input for OpenBench's SPSA: its name, type, value and range, its step, and the rate.
func (c Constant) OpenBench(rate float64) string {
	fields := []string{c.Name, "float"}
	if c.Whole() {
		fields[1] = "int"
	}
	for _, number := range []float64{c.Value(), c.Min, c.Max, c.Step, rate} {
		fields = append(fields, strconv.FormatFloat(number, 'f', -1, 32))
	}
	return strings.Join(fields, ", ")
}
