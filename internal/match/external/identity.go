package external

import (
	"slices"
	"strings"
)

// An identity is what an engine says of itself in answer to the greeting.
type identity struct {
	name    string
	options []offer
}

// An offer is an option that an engine declares.
type offer struct {
	name string
	// choices are the values of a combo option.
	choices []string
	// text is the default of a string option.
	text string
}

// read takes in an "id" or "option" line of either protocol, and ignores any other.
func (id *identity) read(line string) {
	words := strings.Fields(line)
	if len(words) < 2 {
		return
	}
	switch words[0] {
	case "id":
		if words[1] == "name" {
			id.name = strings.Join(words[2:], " ")
		}
	case "option":
		if option := parseOption(words[1:]); option.name != "" {
			id.options = append(id.options, option)
		}
	}
}

func parseOption(words []string) offer {
	if words[0] == "name" {
		words = words[1:]
	}
	end := slices.Index(words, "type")
	if end < 0 {
		end = len(words)
	}
	option := offer{name: strings.Join(words[:end], " ")}
	if rest := words[end:]; len(rest) > 3 && rest[1] == "string" && rest[2] == "default" {
		option.text = strings.Join(rest[3:], " ")
	}
	for i := end; i+1 < len(words); i++ {
		if words[i] == "var" {
			option.choices = append(option.choices, words[i+1])
		}
	}
	return option
}

// option finds an option by its name, in any case.
func (id *identity) option(name string) (offer, bool) {
	for _, option := range id.options {
		if strings.EqualFold(option.name, name) {
			return option, true
		}
	}
	return offer{}, false
}
