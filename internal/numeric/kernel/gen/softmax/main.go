// Command softmax writes the AVX2 version of fastmath's softmaxGo. It takes the same
// steps in the same order and fuses none, so that the two agree in every bit.
package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const lanes = 8

var (
	constants     Mem
	constantCount int
)

// constant returns the address of eight copies of x.
func constant(x float32) Mem {
	at := 4 * lanes * constantCount
	for lane := range lanes {
		DATA(at+4*lane, U32(math.Float32bits(x)))
	}
	constantCount++
	return constants.Offset(at)
}

// reduce leaves in every lane of v the combination of all.
func reduce(v reg.VecVirtual, combine func(...Op)) {
	other := YMM()
	VPERM2F128(U8(1), v, v, other)
	combine(other, v, v)
	for _, order := range []uint8{0b01001110, 0b10110001} {
		VPSHUFD(U8(order), v, other)
		combine(other, v, v)
	}
}

func main() {
	ConstraintExpr("!noasm")
	constants = GLOBL("constants", RODATA|NOPTR)
	floor, log2E, rounder, ln2, unit := constant(-60), constant(math.Log2E), constant(3<<22), constant(math.Ln2), constant(1<<23)
	series := []Mem{constant(1. / 120), constant(1. / 24), constant(1. / 6), constant(1. / 2), constant(1), constant(1)}
	// Eight lanes of zeros and then eight of ones: any eight in a row mask a tail.
	masks := constant(0)
	constant(math.Float32frombits(math.MaxUint32))

	TEXT("softmaxAsm", NOSPLIT, "func(logits []float32, scale float32)")
	logits, n := Load(Param("logits").Base(), GP64()), Load(Param("logits").Len(), GP64())
	scale := YMM()
	VBROADCASTSS(Load(Param("scale"), XMM()), scale)

	// The last eight elements stay in a register. Blocks cover the rest, and may overlap them.
	SUBQ(U8(lanes), n)
	tailPlace, tail := Mem{Base: logits, Index: n, Scale: 4}, YMM()
	VMOVUPS(tailPlace, tail)
	i := GP64()
	eachBlock := func(name string, body func(block Mem)) {
		XORQ(i, i)
		Label(name)
		body(Mem{Base: logits, Index: i, Scale: 4})
		ADDQ(U8(lanes), i)
		CMPQ(i, n)
		JL(LabelRef(name))
	}

	top := YMM()
	VMOVAPS(tail, top)
	eachBlock("maximum", func(block Mem) { VMAXPS(block, top, top) })
	reduce(top, VMAXPS)

	// exponentiate replaces x, and returns it as whole units.
	exponentiate := func(x reg.VecVirtual) reg.VecVirtual {
		rounded, r := YMM(), YMM()
		VSUBPS(top, x, x)
		VMULPS(scale, x, x)
		VMAXPS(floor, x, x)
		VMULPS(log2E, x, x)
		VADDPS(rounder, x, rounded)
		VSUBPS(rounder, rounded, r)
		VSUBPS(r, x, r)
		VMULPS(ln2, r, r)
		VMOVUPS(series[0], x)
		for _, term := range series[1:] {
			VMULPS(r, x, x)
			VADDPS(term, x, x)
		}
		VPSLLD(U8(23), rounded, rounded)
		VPADDD(rounded, x, x)
		VMULPS(unit, x, r)
		VCVTTPS2DQ(r, r)
		return r
	}
	sum := YMM()
	VPXOR(sum, sum, sum)
	eachBlock("exponential", func(block Mem) {
		x := YMM()
		VMOVUPS(block, x)
		VPADDD(exponentiate(x), sum, sum)
		VMOVUPS(x, block)
	})
	tailUnits, mask := exponentiate(tail), GP64()
	LEAQ(masks.Offset(4*lanes), mask)
	SUBQ(n, i)
	NEGQ(i)
	VPAND(Mem{Base: mask, Index: i, Scale: 4}, tailUnits, tailUnits)
	VPADDD(tailUnits, sum, sum)
	reduce(sum, VPADDD)

	share := YMM()
	VCVTDQ2PS(sum, sum)
	VMOVUPS(unit, share)
	VDIVPS(sum, share, share)
	eachBlock("normalise", func(block Mem) {
		x := YMM()
		VMULPS(block, share, x)
		VMOVUPS(x, block)
	})
	VMULPS(share, tail, tail)
	VMOVUPS(tail, tailPlace)
	VZEROUPPER()
	RET()
	Generate()
}
