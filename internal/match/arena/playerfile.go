package arena

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"
)

// A playerFile is a file whose contents decide a player's moves.
type playerFile struct {
	name     string
	hash     []byte
	modified time.Time
}

const filePrefix = "file="

func (f playerFile) String() string { return fmt.Sprintf("%s%s:%.8x", filePrefix, f.name, f.hash) }

func hashFile(path string) (playerFile, error) {
	file, err := os.Open(path)
	if err != nil {
		return playerFile{}, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return playerFile{}, err
	}
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return playerFile{filepath.Base(path), hash.Sum(nil), info.ModTime()}, err
}
