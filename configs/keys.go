package configs

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
)

// A field is one setting under its dotted key, such as "train.rate".
type field struct {
	key    string
	value  reflect.Value
	bounds string
}

func (c *Config) fields() []field { return fieldsOf(reflect.ValueOf(c).Elem(), "") }

func fieldsOf(table reflect.Value, prefix string) (fields []field) {
	for info, value := range table.Fields() {
		key, _, _ := strings.Cut(prefix+info.Tag.Get("toml"), ",")
		if value.Kind() == reflect.Struct {
			fields = append(fields, fieldsOf(value, key+".")...)
		} else {
			fields = append(fields, field{key, value, info.Tag.Get("range")})
		}
	}
	return fields
}

// Set changes one setting from text such as "train.rate=0.001". Call Validate after the last.
func (c *Config) Set(assignment string) error {
	key, text, ok := strings.Cut(assignment, "=")
	if !ok {
		return fmt.Errorf("%q is not of the form key=value", assignment)
	}
	key, text = strings.ToLower(strings.TrimSpace(key)), strings.Trim(text, ` "'`)
	if f, ok := c.field(key); ok {
		return f.parse(text)
	}
	return c.unknownKey(key)
}

func (c *Config) field(key string) (field, bool) {
	for _, f := range c.fields() {
		if f.key == key {
			return f, true
		}
	}
	return field{}, false
}

// kind says how the setting is written.
func (f field) kind() string {
	switch {
	case f.value.CanInt():
		return "a whole number"
	case f.value.CanFloat():
		return "a number"
	case f.value.Kind() == reflect.Bool:
		return "true or false"
	}
	return "text"
}

func (f field) parse(text string) error {
	var err error
	switch number := strings.ReplaceAll(text, "_", ""); {
	case f.value.CanInt():
		var n int64
		n, err = strconv.ParseInt(number, 10, f.value.Type().Bits())
		f.value.SetInt(n)
	case f.value.CanFloat():
		var x float64
		x, err = strconv.ParseFloat(number, f.value.Type().Bits())
		f.value.SetFloat(x)
	case f.value.Kind() == reflect.Bool:
		var b bool
		b, err = strconv.ParseBool(text)
		f.value.SetBool(b)
	default:
		f.value.SetString(strings.ToLower(text))
	}
	if err != nil {
		return fmt.Errorf("%s must be %s, not %.40q", f.key, f.kind(), text)
	}
	return nil
}

// unknownKey names the key, and those of its table or of its name that the user may have meant.
func (c *Config) unknownKey(key string) error {
	table, _, _ := strings.Cut(key, ".")
	name := key[strings.LastIndex(key, ".")+1:]
	var near []string
	for _, f := range c.fields() {
		if strings.HasPrefix(f.key, table+".") || strings.HasSuffix(f.key, "."+name) {
			near = append(near, f.key)
		}
	}
	if len(near) == 0 {
		return fmt.Errorf("key %.60q is unknown", key)
	}
	return fmt.Errorf("key %.60q is unknown; there are %s", key, strings.Join(near, ", "))
}

// Validate names the first setting that is out of range.
func (c Config) Validate() error {
	for _, f := range c.fields() {
		if err := f.checkBounds(); err != nil {
			return err
		}
	}
	if err := c.Rules.Validate(); err != nil {
		return fmt.Errorf("rules.%w", err)
	}
	if err := c.Network.Validate(); err != nil {
		return fmt.Errorf("network.%w", err)
	}
	if c.Growth.MaxHidden%32 != 0 {
		return fmt.Errorf("growth.max_hidden is %d, not a multiple of 32", c.Growth.MaxHidden)
	}
	if err := c.Search.Validate(); err != nil {
		return fmt.Errorf("search.%w", err)
	}
	if c.SelfPlay.OpeningMin > c.SelfPlay.OpeningMax {
		return fmt.Errorf("selfplay.opening_min is %d, more than selfplay.opening_max of %d", c.SelfPlay.OpeningMin, c.SelfPlay.OpeningMax)
	}
	if c.Gate.MinPairs > c.Gate.MaxPairs {
		return fmt.Errorf("gate.min_pairs is %d, more than gate.max_pairs of %d", c.Gate.MinPairs, c.Gate.MaxPairs)
	}
	g, err := c.NewGame()
	if err == nil {
		_, err = g.Encoder(c.Encoding)
	}
	return err
}

func (f field) checkBounds() error {
	lowText, highText, bounded := strings.Cut(f.bounds, ",")
	if !bounded {
		return nil
	}
	// Going through text compares a float32 as it was written.
	var numbers [3]float64
	for i, text := range []string{lowText, fmt.Sprint(f.value), highText} {
		numbers[i], _ = strconv.ParseFloat(text, 64)
	}
	if numbers[0] <= numbers[1] && numbers[1] <= numbers[2] {
		return nil
	}
	return fmt.Errorf("%s is %v, outside %s to %s", f.key, f.value, lowText, highText)
}

// A Change is a setting that differs between two configs.
type Change struct {
	Key  string `json:"key"`
	From string `json:"from"`
	To   string `json:"to"`
}

// Changes lists what differs from c in next.
func (c Config) Changes(next Config) (changes []Change) {
	after := next.fields()
	for i, f := range c.fields() {
		if !f.value.Equal(after[i].value) {
			changes = append(changes, Change{f.key, fmt.Sprint(f.value), fmt.Sprint(after[i].value)})
		}
	}
	return changes
}
