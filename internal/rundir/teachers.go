package rundir

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"slices"

	"chuhe/internal/atomicfile"
)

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
	text, err := atomicfile.Read(d.file(teachersFile))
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
