//go:build !windows

package atomicfile

func isBusy(error) bool { return false }
