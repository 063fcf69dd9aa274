package rundir

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
)

func appendLine(path string, value any) error {
	line, err := json.Marshal(value)
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	// A line that was cut short must not swallow this one.
	if size, err := file.Seek(0, io.SeekEnd); err == nil && size > 0 {
		var last [1]byte
		if _, err := file.ReadAt(last[:], size-1); err == nil && last[0] != '\n' {
			line = append([]byte{'\n'}, line...)
		}
	}
	_, err = file.Write(append(line, '\n'))
	return errors.Join(err, file.Close())
}

// NoteTeacher records that something besides this run's own play teaches its
// network, such as "the network start.safetensors". Any process may call it.
func (d *Dir) NoteTeacher(teacher string) error {
	known, err := d.Teachers()
	if err != nil || slices.Contains(known, teacher) {
		return err
	}
	return appendLine(d.file(teachersFile), teacher)
}

// Teachers lists what was noted. A run from scratch has none.
func (d *Dir) Teachers() (teachers []string, err error) {
	text, err := d.readText(teachersFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for line := range bytes.Lines(text) {
		// A line that a crash cut short still shows that there was a teacher.
		teacher := string(bytes.TrimSpace(line))
		_ = json.Unmarshal(line, &teacher)
		if teacher != "" && !slices.Contains(teachers, teacher) {
			teachers = append(teachers, teacher)
		}
	}
	return teachers, err
}
