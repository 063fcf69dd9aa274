//go:build (amd64 || arm64) && !noasm

package kernel

//go:noescape
func sumFixedAsm(dst []float32, table, bias []int16, rows []uint16, unit float32)

//go:noescape
func gatherAsm(dst, table []float32, rows []uint16, scales []float32)

//go:noescape
func scatterAsm(src, table []float32, rows []uint16, scales []float32)

//go:noescape
func dotsAsm(dst, vector, table []float32, rows []uint16, group int)

//go:noescape
func adamAsm(weights, gradient, mean, variance, average []float32, rates *AdamRates)
