// Command gen writes the AVX2+FMA and AVX-512 kernels. The Go versions in the parent package
// say what each computes.
package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// registerBytes is the size of an AVX register.
const registerBytes = 32

func main() {
	ConstraintExpr("!noasm")
	for _, s := range []instructionSet{avx2, avx512} {
		s.gather()
		s.scatter()
	}
	dots()
	activate()
	adam()
	fixedKernels()
	Generate()
}

func base(name string) reg.Register   { return Load(Param(name).Base(), GP64()) }
func length(name string) reg.Register { return Load(Param(name).Len(), GP64()) }

func byteLength(name string, log2Size uint8) reg.Register {
	n := length(name)
	SHLQ(U8(log2Size), n)
	return n
}

func vectors(n int) []reg.VecVirtual {
	registers := make([]reg.VecVirtual, n)
	for i := range registers {
		registers[i] = YMM()
	}
	return registers
}

func at(pointer reg.Register, register int) Mem {
	return Mem{Base: pointer, Disp: register * registerBytes}
}

var labels int

func newLabel(name string) string {
	labels++
	return fmt.Sprintf("%s%d", name, labels)
}

// count emits: for i := 0; i < n; i += step { body(i) }.
func count(n Op, step uint32, body func(i reg.Register)) {
	i := GP64()
	XORQ(i, i)
	countOn(i, n, step, func() { body(i) })
}

// countOn emits: for ; i < n; i += step { body() }.
func countOn(i reg.Register, n Op, step uint32, body func()) {
	top, done := newLabel("loop"), newLabel("done")
	CMPQ(i, n)
	JGE(LabelRef(done))
	Label(top)
	body()
	ADDQ(U32(step), i)
	CMPQ(i, n)
	JL(LabelRef(top))
	Label(done)
}

// strips covers a row with strips of as many registers as fit, widest first, so
// that a strip stays in registers while the loop runs over rows.
func strips(rowBytes reg.Register, registerBytes int, widths []int, body func(registers int)) {
	left := GP64()
	MOVQ(rowBytes, left)
	for _, registers := range widths {
		top, done := newLabel("strip"), newLabel("narrower")
		Label(top)
		CMPQ(left, U32(registers*registerBytes))
		JL(LabelRef(done))
		body(registers)
		SUBQ(U32(registers*registerBytes), left)
		JMP(LabelRef(top))
		Label(done)
	}
}

func advance(bytes int, pointers ...reg.Register) {
	for _, p := range pointers {
		ADDQ(U32(bytes), p)
	}
}

func rowAddress(table, rows, i, rowBytes reg.Register) reg.Register {
	address := GP64()
	MOVWQZX(Mem{Base: rows, Index: i, Scale: 2}, address)
	IMULQ(rowBytes, address)
	ADDQ(table, address)
	return address
}

func finish() {
	VZEROUPPER()
	RET()
}

// scaledRows emits the frame that gather and scatter share: a strip of the
// vector in registers, and each row with its scale.
func (s instructionSet) scaledRows(name, vectorName string, body func(row Mem, part, scale reg.VecVirtual), store bool) {
	TEXT(name+s.suffix, NOSPLIT, fmt.Sprintf("func(%s, table []float32, rows []uint16, scales []float32)", vectorName))
	vector, table, rows, scales := base(vectorName), base("table"), base("rows"), base("scales")
	rowBytes, n := byteLength(vectorName, 2), length("rows")
	strips(rowBytes, s.bytes, s.floatWidths, func(registers int) {
		parts := s.vectors(registers)
		for r, part := range parts {
			VMOVUPS(s.at(vector, r), part)
		}
		count(n, 1, func(i reg.Register) {
			row, scale := rowAddress(table, rows, i, rowBytes), s.vectors(1)[0]
			VBROADCASTSS(Mem{Base: scales, Index: i, Scale: 4}, scale)
			for r, part := range parts {
				body(s.at(row, r), part, scale)
			}
		})
		for r, part := range parts {
			if store {
				VMOVUPS(part, s.at(vector, r))
			}
		}
		advance(registers*s.bytes, vector, table)
	})
	finish()
}

func (s instructionSet) gather() {
	s.scaledRows("gather", "dst", func(row Mem, sum, scale reg.VecVirtual) {
		VFMADD231PS(row, scale, sum)
	}, true)
}

func (s instructionSet) scatter() {
	s.scaledRows("scatter", "src", func(row Mem, part, scale reg.VecVirtual) {
		sum := s.vectors(1)[0]
		VMOVUPS(row, sum)
		VFMADD231PS(part, scale, sum)
		VMOVUPS(sum, row)
	}, false)
}

func dots() {
	TEXT("dotsAsm", NOSPLIT, "func(dst, vector, table []float32, rows []uint16, group int)")
	dst, vector, table, rows := base("dst"), base("vector"), base("table"), base("rows")
	rowBytes, n, group := byteLength("vector", 2), length("dst"), Load(Param("group"), GP64())
	count(n, 1, func(i reg.Register) {
		sums := vectors(4)
		for _, sum := range sums {
			VXORPS(sum, sum, sum)
		}
		count(rowBytes, 4*registerBytes, func(offset reg.Register) {
			parts, strip := vectors(4), GP64()
			for r, part := range parts {
				VMOVUPS(at(vector, r).Idx(offset, 1), part)
			}
			LEAQ(Mem{Base: table, Index: offset, Scale: 1}, strip)
			count(group, 1, func(k reg.Register) {
				row := rowAddress(strip, rows, k, rowBytes)
				for r, sum := range sums {
					VFMADD231PS(at(row, r), parts[r], sum)
				}
			})
		})
		LEAQ(Mem{Base: rows, Index: group, Scale: 2}, rows)
		VADDPS(sums[1], sums[0], sums[0])
		VADDPS(sums[3], sums[2], sums[2])
		VADDPS(sums[2], sums[0], sums[0])
		total, rest := sums[0].AsX(), XMM()
		VEXTRACTF128(U8(1), sums[0], rest)
		VADDPS(rest, total, total)
		VMOVHLPS(total, total, rest)
		VADDPS(rest, total, total)
		VMOVSHDUP(total, rest)
		VADDSS(rest, total, total)
		VMOVSS(total, Mem{Base: dst, Index: i, Scale: 4})
	})
	finish()
}

func activate() {
	// For each mask of eight lanes, the numbers of the set lanes, a byte each.
	setLanes := GLOBL("setLanes", RODATA|NOPTR)
	for mask := range 256 {
		var lanes uint64
		for lane := 7; lane >= 0; lane-- {
			if mask>>lane&1 != 0 {
				lanes = lanes<<8 | uint64(lane)
			}
		}
		DATA(8*mask, U64(lanes))
	}

	TEXT("activateAsm", NOSPLIT, "func(places []uint16, values, src []float32) int")
	places, values, src, n := base("places"), base("values"), base("src"), length("src")
	lookup, found := GP64(), GP64()
	zero, half, first, eight := YMM(), YMM(), XMM(), XMM()
	LEAQ(setLanes, lookup)
	VXORPS(zero, zero, zero)
	VPXOR(first, first, first)
	MOVQ(U32(math.Float32bits(0.5)), found)
	VMOVQ(found, half.AsX())
	VBROADCASTSS(half.AsX(), half)
	MOVQ(U32(8), found)
	VMOVQ(found, eight)
	VPBROADCASTW(eight, eight)
	XORQ(found, found)
	count(n, 8, func(i reg.Register) {
		x, order, numbers, mask := YMM(), YMM(), XMM(), GP64()
		VMOVUPS(Mem{Base: src, Index: i, Scale: 4}, x)
		VPCMPGTD(zero, x, order)
		VMOVMSKPS(order, mask.As32())
		lanes := Mem{Base: lookup, Index: mask, Scale: 8}
		VPMOVZXBD(lanes, order)
		VPERMPS(x, order, x)
		VADDPS(half, x, order)
		VMULPS(order, x, x)
		VMOVUPS(x, Mem{Base: values, Index: found, Scale: 4})
		VPMOVZXBW(lanes, numbers)
		VPADDW(first, numbers, numbers)
		VMOVDQU(numbers, Mem{Base: places, Index: found, Scale: 2})
		VPADDW(eight, first, first)
		POPCNTQ(mask, mask)
		ADDQ(mask, found)
	})
	Store(found, ReturnIndex(0))
	finish()
}

func adam() {
	TEXT("adamAsm", NOSPLIT, "func(weights, gradient, mean, variance, average []float32, rates *[7]float32)")
	arrays := []reg.Register{base("weights"), base("gradient"), base("mean"), base("variance"), base("average")}
	n, ratesAddress := length("weights"), Load(Param("rates"), GP64())
	rates, zero := vectors(7), YMM()
	for r, rate := range rates {
		VBROADCASTSS(Mem{Base: ratesAddress, Disp: 4 * r}, rate)
	}
	floor, meanRate, varianceRate, averageRate, step, epsilon, keep := rates[0], rates[1], rates[2], rates[3], rates[4], rates[5], rates[6]
	VXORPS(zero, zero, zero)
	count(n, 8, func(i reg.Register) {
		element := func(array int) Mem { return Mem{Base: arrays[array], Index: i, Scale: 4} }
		// follow moves an array's element toward target, and returns its new value.
		follow := func(array int, target, rate reg.VecVirtual) reg.VecVirtual {
			value, gap := YMM(), YMM()
			VMOVUPS(element(array), value)
			VSUBPS(value, target, gap)
			VFMADD231PS(gap, rate, value)
			VMOVUPS(value, element(array))
			return value
		}
		g, weight := YMM(), YMM()
		VADDPS(element(1), floor, g)
		VMOVUPS(zero, element(1))
		mean := follow(2, g, meanRate)
		VMULPS(g, g, g)
		spread := follow(3, g, varianceRate)
		VSQRTPS(spread, spread)
		VADDPS(epsilon, spread, spread)
		VDIVPS(spread, mean, mean)
		VMULPS(element(0), keep, weight)
		VFNMADD231PS(mean, step, weight)
		VMOVUPS(weight, element(0))
		follow(4, weight, averageRate)
	})
	finish()
}
