package fastmath

//go:generate go run -C ../kernel/gen ./softmax -out ../../fastmath/softmax_amd64.s

// Softmax turns up to 255 logits, each first multiplied by scale, into probabilities in place.
func Softmax(logits []float32, scale float32) {
	const lanes = 8
	if accelerated && len(logits) >= lanes {
		softmaxAsm(logits, scale)
		return
	}
	softmaxGo(logits, scale)
}

func softmaxGo(logits []float32, scale float32) {
	top := logits[0]
	for _, x := range logits {
		if x > top {
			top = x
		}
	}
	// Summing integers gives the same result in any order, so the assembly version agrees.
	const unit = 1 << 23
	var sum int32
	for i, x := range logits {
		logits[i] = Exp((x - top) * scale)
		sum += int32(logits[i] * unit)
	}
	inverseSum := unit / float32(sum)
	for i := range logits {
		logits[i] *= inverseSum
	}
}
