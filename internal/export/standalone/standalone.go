// Package standalone makes an engine that is one file: a copy of this program, with a ZIP archive
// of a network and its settings at the end. Only that same program ever reads the archive.
package standalone

import (
	"archive/zip"
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime"

	"chuhe/internal/store/output"
	"chuhe/nn"
)

// An Engine is what the file holds besides the program.
type Engine struct {
	Name   string `json:"name"`
	Author string `json:"author"`
	// Settings are like "Threads=4".
	Settings []string    `json:"settings"`
	Network  *nn.Network `json:"-"`
}

const engineFile, networkFile = "engine.json", "network.safetensors"

// mark ends in 1 in an exported copy of the program. So a copy that has lost its archive
// says that it has, and does not play on with the built-in network.
var mark = []byte("chuhe holds an exported engine: 0")

func markOf(state byte) []byte { return append(bytes.Clone(mark[:len(mark)-1]), state) }

// Running reports whether this program is an exported engine.
func Running() bool { return mark[len(mark)-1] == '1' }

// maxProgramBytes is far above the size of the program, which comes first in the file.
const maxProgramBytes = 256 << 20

// Kind recognises an exported engine.
var Kind = output.Kind{Name: "an exported engine", Recognise: func(file *bufio.Reader) bool {
	program, _ := io.ReadAll(io.LimitReader(file, maxProgramBytes))
	return bytes.Contains(program, markOf('1'))
}}

// CheckSystem refuses a system that may not run such a file. On macOS, the changes would break the program's signature.
func CheckSystem(system string) error {
	if system != "linux" && system != "windows" {
		return fmt.Errorf("an engine can be exported only on Linux and Windows, not on %s: use chuhe engine --net NET there", system)
	}
	return nil
}

// Write makes the file, which runs on the system and the kind of processor that this program does.
func (e Engine) Write(guard output.Guard, path string) error {
	if err := CheckSystem(runtime.GOOS); err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	program, err := os.ReadFile(self)
	if err != nil {
		return err
	}
	if bytes.Count(program, mark) != 1 {
		return fmt.Errorf("%s cannot be copied as an engine, since it has been packed or changed since it was built", self)
	}
	guard.Inputs = append(guard.Inputs, self)
	if err := guard.Replace(path, Kind, func(w io.Writer) error { return e.writeAfter(w, bytes.Replace(program, mark, markOf('1'), 1)) }); err != nil {
		return err
	}
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return err
	}
	// Whoever may read it may run it.
	return os.Chmod(path, info.Mode()|info.Mode()&0o444>>2)
}

func (e Engine) writeAfter(w io.Writer, program []byte) error {
	network, err := e.Network.Encode()
	if err != nil {
		return err
	}
	description, _ := json.Marshal(e) // strings always encode
	if _, err := w.Write(program); err != nil {
		return err
	}
	archive := zip.NewWriter(w)
	archive.SetOffset(int64(len(program)))
	add := func(name string, content []byte) error {
		file, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store})
		if err == nil {
			_, err = file.Write(content)
		}
		return err
	}
	return errors.Join(add(engineFile, description), add(networkFile, network), archive.Close())
}

// Open reads the engine of this program, which must be [Running].
func Open() (Engine, error) {
	self, err := os.Executable()
	if err != nil {
		return Engine{}, err
	}
	e, err := read(self)
	if err != nil {
		return e, fmt.Errorf("%s is damaged, perhaps by a copy that was cut short or by strip: %w", self, err)
	}
	return e, nil
}

func read(path string) (e Engine, err error) {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return e, err
	}
	defer archive.Close()
	description, err := fs.ReadFile(archive, engineFile)
	if err != nil {
		return e, err
	}
	network, err := fs.ReadFile(archive, networkFile)
	if err != nil {
		return e, err
	}
	if e.Network, err = nn.Decode(network); err != nil {
		return e, err
	}
	return e, json.Unmarshal(description, &e)
}
