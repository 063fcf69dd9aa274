package external

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
)

// gameFolders are where Debian installs engines. Scripts often lack them in PATH.
var gameFolders = []string{"/usr/games", "/usr/local/games"}

// resolveCommand turns a command line into a program's path and its arguments.
// No shell is involved.
func resolveCommand(line string) ([]string, error) {
	if path, err := findProgram(line); err == nil {
		return []string{path}, nil
	}
	words, err := splitWords(line)
	if err != nil {
		return nil, err
	}
	words[0], err = findProgram(words[0])
	return words, err
}

func findProgram(name string) (string, error) {
	path, err := exec.LookPath(name)
	if !errors.Is(err, exec.ErrNotFound) || filepath.Base(name) != name {
		return path, err
	}
	for _, folder := range gameFolders {
		if path, err := exec.LookPath(filepath.Join(folder, name)); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("there is no program %q in PATH: install it, or give its path", name)
}

// splitWords splits at spaces outside single or double quotes. A backslash is
// an ordinary character, as Windows paths need.
func splitWords(line string) ([]string, error) {
	var words []string
	var word []rune
	var quote rune
	inWord := false
	for _, c := range line + " " {
		switch {
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote, inWord = c, true
		case quote != 0 || c != ' ':
			word, inWord = append(word, c), true
		case inWord:
			words, word, inWord = append(words, string(word)), word[:0], false
		}
	}
	if quote != 0 {
		return nil, errors.New("a quote in the command is not closed")
	}
	if len(words) == 0 {
		return nil, errors.New("the command is empty")
	}
	return words, nil
}
