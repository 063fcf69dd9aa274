package engine

import (
	"os"
	"strconv"
	"strings"
)

// memoryBytes returns the machine's memory, or the container's limit if that is less.
func memoryBytes() uint64 {
	bytes := uint64(assumedMemory)
	if kilobytes, ok := numberInFile("/proc/meminfo", "MemTotal:"); ok {
		bytes = kilobytes << 10
	}
	if limit, ok := numberInFile("/sys/fs/cgroup/memory.max", ""); ok {
		bytes = min(bytes, limit)
	}
	return bytes
}

func numberInFile(path, label string) (uint64, bool) {
	text, err := os.ReadFile(path)
	_, rest, _ := strings.Cut(string(text), label)
	words := strings.Fields(rest)
	if err != nil || len(words) == 0 {
		return 0, false
	}
	n, err := strconv.ParseUint(words[0], 10, 64)
	return n, err == nil
}
