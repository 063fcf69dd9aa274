//go:build !(amd64 || arm64) || noasm

package fastmath

const accelerated = false

// softmaxAsm is never called; it lets Softmax compile.
func softmaxAsm([]float32, float32) {}
