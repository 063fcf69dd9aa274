package output

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"chuhe/internal/store/rundir"
)

// maxLinks ends a loop of links.
const maxLinks = 64

// Resolve returns the absolute path that a name leads to through any links, even if nothing is there yet.
func Resolve(path string) string {
	names := namesOf(path)
	return names[len(names)-1]
}

// namesOf lists the absolute names that a path has on its way through links. The last has no link in it.
// A run may keep a file or a folder elsewhere behind a link, so every one of them counts.
func namesOf(path string) (names []string) {
	if !filepath.IsAbs(path) {
		if here, err := os.Getwd(); err == nil && filepath.VolumeName(path) == "" && !os.IsPathSeparator(path[0]) {
			// Joining would cancel ".." against a link, which the system does not.
			path = here + string(filepath.Separator) + path
		} else {
			path, _ = filepath.Abs(path)
		}
	}
	for range maxLinks {
		names = append(names, filepath.Clean(path))
		folder, name := splitLast(path)
		path = filepath.Join(resolveFolder(folder), name)
		names = append(names, path)
		next, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(next) {
			next = filepath.Dir(path) + string(filepath.Separator) + next
		}
		path = next
	}
	return names
}

func isSeparator(c rune) bool { return c == '/' || c == filepath.Separator }

func splitLast(path string) (folder, name string) {
	if trimmed := strings.TrimRightFunc(path, isSeparator); len(trimmed) > len(filepath.VolumeName(path)) {
		return filepath.Split(trimmed)
	}
	return path, ""
}

// resolveFolder follows the links in as much of a path as exists.
func resolveFolder(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	folder, name := splitLast(path)
	if name == "" || folder == "" {
		return path
	}
	return filepath.Join(resolveFolder(folder), name)
}

func isOpenAs(info fs.FileInfo, stream *os.File) bool {
	open, err := stream.Stat()
	return err == nil && os.SameFile(info, open)
}

// holds reports whether reading an input reads a file.
func holds(input string, file fs.FileInfo) (found bool) {
	if input == "-" {
		return isOpenAs(file, os.Stdin)
	}
	input, _ = rundir.SplitName(input)
	if input == "" {
		return false
	}
	roots := rundir.OwnPaths(input)
	if roots == nil {
		roots = []string{input}
	}
	for _, root := range roots {
		_ = filepath.WalkDir(Resolve(root), func(path string, _ fs.DirEntry, _ error) error {
			if info, err := os.Stat(path); err == nil && os.SameFile(info, file) {
				found = true
				return fs.SkipAll
			}
			return nil
		})
	}
	return found
}
