package record

import (
	"bytes"
	"errors"
	"path/filepath"
	"strings"
)

// An unreadFormat is the error for a kind of file that people bring, and that Read does not read.
type unreadFormat struct{ what, advice, magic, extension string }

const saveAsPGN, unpack = "save it as PGN or XQF", "unpack it first"

var unreadFormats = []unreadFormat{
	{"a record of Yitian (弈天)", saveAsPGN, "", ".mxq"},
	{"a record of QQ Xiangqi", saveAsPGN, "", ".che"},
	{"a record of China Game Center (中国游戏中心)", saveAsPGN, "", ".ccm"},
	{"a record of Ourgame (联众)", saveAsPGN, "", ".chn"},
	{"a record of Pengfei (鹏飞)", saveAsPGN, "", ".pfc"},
	{"an XQR record", saveAsPGN, "\x00\x02\x20\x17", ".xqr"},
	{"an SQLite database, such as an OBK opening book", "give a file of games", "SQLite format 3\x00", ".obk"},
	{"a ZIP archive", unpack, "PK\x03\x04", ".zip"},
	{"a RAR archive", unpack, "Rar!\x1a\x07", ".rar"},
	{"a 7z archive", unpack, "7z\xbc\xaf\x27\x1c", ".7z"},
	{"compressed with gzip", unpack, "\x1f\x8b\x08", ".gz"},
}

func (f unreadFormat) Error() string {
	return "it is " + f.what + ", which Chuhe does not read: " + f.advice
}

// Code names the error for a front end that words it in another language.
func (f unreadFormat) Code() (string, []string) {
	if f.advice == unpack {
		return "archive", nil
	}
	return "unreadFormat", []string{f.extension}
}

func (unreadFormat) Is(target error) bool { return target == errors.ErrUnsupported }

func unreadByContent(head []byte) error {
	for _, f := range unreadFormats {
		if f.magic != "" && bytes.HasPrefix(head, []byte(f.magic)) {
			return f
		}
	}
	return nil
}

// unreadByName explains a file in which nothing was found.
func unreadByName(name string) error {
	for _, f := range unreadFormats {
		if strings.EqualFold(filepath.Ext(name), f.extension) {
			return f
		}
	}
	return nil
}
