package external

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// gameFolders are where Debian installs engines. Scripts often lack them in PATH.
var gameFolders = []string{"/usr/games", "/usr/local/games"}

// resolveCommand turns a command line into a program's path and its arguments.
// No shell is involved. Dir, if not empty, is the folder that it will run in.
func resolveCommand(line, dir string) ([]string, error) {
	if info, err := os.Stat(dir); dir != "" && (err != nil || !info.IsDir()) {
		return nil, fmt.Errorf("dir: %s is not a folder", dir)
	}
	if path, err := findProgramFor(dir, line); err == nil {
		return []string{path}, nil
	}
	words, err := splitWords(line)
	if err != nil {
		return nil, err
	}
	words[0], err = findProgramFor(dir, words[0])
	return words, err
}

// findProgramFor looks in the program's own folder first, and returns a path that still holds there.
func findProgramFor(dir, name string) (string, error) {
	if dir == "" {
		return findProgram(name)
	}
	there, err := filepath.Abs(within(dir, name))
	if err != nil {
		return "", err
	}
	if path, err := exec.LookPath(there); err == nil {
		return path, nil
	}
	path, err := findProgram(name)
	if err != nil {
		return "", fmt.Errorf("it is not in %s, and %w", dir, err)
	}
	return filepath.Abs(path)
}

// within returns what a path means to a process that runs in dir.
func within(dir, path string) string {
	if dir == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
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
