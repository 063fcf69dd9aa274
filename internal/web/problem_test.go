package web

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestErrorsComeAsCodesWithArguments(t *testing.T) {
	v := visit(t, "")
	move := "POST /api/tables/" + v.open(setup{Game: "xiangqi"}).ID + "/move"
	for _, c := range [][3]string{
		{move, `{"move":"a0a5"}`, "[{cannotMove [a0 R a5]}]"},
		{move, `{"move":"A0-A9"}`, "[{cannotTake [a0 R a9 r]}]"},
		{move, `{"move":"e5e6"}`, "[{noPiece [e5]}]"},
		{move, `{"move":"车一进五"}`, "[{illegal [车一进五]}]"},
		{move, `{"move":"hello"}`, "[{notAMove [hello]}]"},
		{move, `{"ply":7}`, "[{other [ply is 7, outside 0 to 0]}]"},
		{"POST /api/records?name=a", "1. a0a5", "[{atPly [a 1 1]} {illegal [a0a5]}]"},
		{"POST /api/records?name=a.mxq", "", "[{inFile [a.mxq 0 0]} {unreadFormat [.mxq]}]"},
		{"POST /api/tables", `{"fen":"9/9"}`, "[{badFEN []} {rankCount [10 2]}]"},
		{"POST /api/tables", `{"fen":"3k5/9/9/9/9/9/9/9/9/K8 w"}`, "[{badFEN []} {outsidePalace [red king a0]}]"},
	} {
		var p problem
		check(t, json.Unmarshal(v.call(c[0], c[1]).Body.Bytes(), &p))
		if got := fmt.Sprint(p.Parts); got != c[2] {
			t.Errorf("%s: got %s, want %s", c[1], got, c[2])
		}
	}
}

func TestEveryCodeHasItsChinese(t *testing.T) {
	texts, err := embedded.ReadFile("static/errors.js")
	check(t, err)
	codes, found := regexp.MustCompile(`(?:refuse\(http\.\w+, |flaw\.New\(|flaw\.Label\(\w+, )"(\w+)"`), 0
	for _, root := range []string{".", "../../data/record", "../../game"} {
		check(t, filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || filepath.Ext(path) != ".go" {
				return err
			}
			source, err := os.ReadFile(path)
			for _, code := range codes.FindAllStringSubmatch(string(source), -1) {
				if found++; !strings.Contains(string(texts), "\n  "+code[1]+": (") {
					t.Errorf("%s has the code %s, which static/errors.js lacks", path, code[1])
				}
			}
			return err
		}))
	}
	if found < 30 {
		t.Errorf("only %d codes were found in the source", found)
	}
}
