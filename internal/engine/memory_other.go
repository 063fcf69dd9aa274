//go:build !linux

package engine

func memoryBytes() uint64 { return assumedMemory }
