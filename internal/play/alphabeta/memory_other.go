//go:build !linux

package alphabeta

func allocate[T any](n int) []T { return make([]T, n) }
