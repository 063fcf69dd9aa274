package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// An instructionSet is AVX2 or AVX-512, for which most kernels are written alike.
type instructionSet struct {
	suffix string
	bytes  int
	// These are the numbers of registers in which a kernel covers a row of 16-bit values, and one of floats.
	stripWidths, floatWidths []int
}

var (
	avx2   = instructionSet{"Asm", 32, []int{12, 8, 4, 2}, []int{8, 4}}
	avx512 = instructionSet{"Wide", 64, []int{16, 8, 6, 4, 2, 1}, []int{16, 12, 8, 4, 2}}
)

// laneBytes is the size of kernel.Lanes 16-bit values.
const laneBytes = 64

func (s instructionSet) vectors(n int) []reg.VecVirtual {
	registers := vectors(n)
	for i := range registers {
		if s.bytes == avx512.bytes {
			registers[i] = ZMM()
		}
	}
	return registers
}

func (s instructionSet) at(pointer reg.Register, register int) Mem {
	return Mem{Base: pointer, Disp: register * s.bytes}
}

// zero clears a register of any width.
func zero(registers ...reg.VecVirtual) {
	for _, v := range registers {
		VPSUBD(v, v, v)
	}
}

func fixedKernels() {
	shuffles := unequalLanes()
	changes(shuffles)
	sparseLayer(shuffles)
	wideLayer()
	for _, s := range []instructionSet{avx2, avx512} {
		s.update()
		s.dots()
	}
	TEXT("prefetch", NOSPLIT, "func(p *byte)")
	PREFETCHT0(Mem{Base: Load(Param("p"), GP64())})
	RET()
}

// unequalLanes holds, for each mask of eight equal lanes, the shuffle that brings the others to the front.
func unequalLanes() Mem {
	shuffles := GLOBL("unequalLanes", RODATA|NOPTR)
	for mask := range 256 {
		var halves [2]uint64
		for lane, n := 0, 0; lane < 8; lane++ {
			if mask>>lane&1 == 0 {
				halves[n/4] |= uint64(2*lane|(2*lane+1)<<8) << (n % 4 * 16)
				n++
			}
		}
		DATA(16*mask, U64(halves[0]))
		DATA(16*mask+8, U64(halves[1]))
	}
	return shuffles
}

// changes packs the differing lanes of eight at a time, which takes no branch that depends on them.
func changes(shuffles Mem) {
	TEXT("changesAsm", NOSPLIT, "func(removed, added, old, now []uint16) int")
	removed, added, old, now, n := base("removed"), base("added"), base("old"), base("now"), length("now")
	lookup, found := GP64(), GP64()
	LEAQ(shuffles, lookup)
	XORQ(found, found)
	count(n, 16, func(i reg.Register) {
		for half := range 2 {
			a, b, order, mask := XMM(), XMM(), XMM(), GP64()
			VMOVDQU(Mem{Base: old, Index: i, Scale: 2, Disp: 16 * half}, a)
			VMOVDQU(Mem{Base: now, Index: i, Scale: 2, Disp: 16 * half}, b)
			VPCMPEQW(a, b, order)
			VPACKSSWB(order, order, order)
			VPMOVMSKB(order, mask.As32())
			SHRL(U8(8), mask.As32())
			SHLL(U8(4), mask.As32())
			VMOVDQU(Mem{Base: lookup, Index: mask, Scale: 1}, order)
			VPSHUFB(order, a, a)
			VPSHUFB(order, b, b)
			VMOVDQU(a, Mem{Base: removed, Index: found, Scale: 2})
			VMOVDQU(b, Mem{Base: added, Index: found, Scale: 2})
			XORL(U32(0xFF<<4), mask.As32())
			POPCNTL(mask.As32(), mask.As32())
			ADDQ(mask, found)
		}
	})
	Store(found, ReturnIndex(0))
	finish()
}

func (s instructionSet) update() {
	const half, maxSum = 1 << 9, 1<<13 - 1<<9 - 1
	TEXT("update"+s.suffix, NOSPLIT, "func(sums, units, base, table []int16, removed, added []uint16)")
	dst, units, from, table := base("sums"), base("units"), base("base"), base("table")
	removed, added, pairs, n, rowBytes := base("removed"), base("added"), length("removed"), length("added"), byteLength("sums", 1)
	constants := s.vectors(3)
	for i, value := range []uint32{0, maxSum, 4 * half} {
		scalar, lane := GP32(), XMM()
		MOVL(U32(value), scalar)
		VMOVD(scalar, lane)
		VPBROADCASTW(lane, constants[i])
	}
	strips(rowBytes, s.bytes, s.stripWidths, func(registers int) {
		sums := s.vectors(registers)
		for r, sum := range sums {
			VMOVUPS(s.at(from, r), sum)
		}
		apply := func(operation func(...Op), rows, i reg.Register) {
			row := rowAddress(table, rows, i, rowBytes)
			for r, sum := range sums {
				operation(s.at(row, r), sum, sum)
			}
		}
		i := GP64()
		XORQ(i, i)
		countOn(i, pairs, 1, func() {
			apply(VPSUBW, removed, i)
			apply(VPADDW, added, i)
		})
		countOn(i, n, 1, func() { apply(VPADDW, added, i) })
		for r, x := range sums {
			// The rounded high half of 4x × 4(x + ½) has the units' nine fraction bits.
			shifted := s.vectors(1)[0]
			VMOVUPS(x, s.at(dst, r))
			VPMAXSW(constants[0], x, x)
			VPMINSW(constants[1], x, x)
			VPSLLW(U8(2), x, x)
			VPADDW(constants[2], x, shifted)
			VPMULHRSW(shifted, x, x)
			VMOVUPS(x, s.at(units, r))
		}
		advance(registers*s.bytes, dst, units, from, table)
	})
	finish()
}

// multiplyAdd adds the products of two vectors' 16-bit lanes, in pairs, to 32-bit totals.
func (s instructionSet) multiplyAdd(a Mem, b, totals reg.VecVirtual) {
	if s.bytes == avx512.bytes {
		VPDPWSSD(a, b, totals)
		return
	}
	products := YMM()
	VPMADDWD(a, b, products)
	VPADDD(products, totals, totals)
}

func (s instructionSet) dots() {
	TEXT("dotsFixed"+s.suffix, NOSPLIT, "func(dst []float32, vector, table []int16, rows []uint16, group int, unit float32)")
	dst, vector, table, rows := base("dst"), base("vector"), base("table"), base("rows")
	rowBytes, n, group, unit := byteLength("vector", 1), length("dst"), Load(Param("group"), GP64()), Load(Param("unit"), XMM())
	sumRows := func(strip reg.Register, each func(add func(k reg.Register, ahead int))) []reg.VecVirtual {
		sums := s.vectors(laneBytes / s.bytes)
		zero(sums...)
		each(func(k reg.Register, ahead int) {
			offset := GP64()
			MOVWQZX(Mem{Base: rows, Index: k, Scale: 2, Disp: 2 * ahead}, offset)
			IMULQ(rowBytes, offset)
			for r, sum := range sums {
				VPADDW(s.at(strip, r).Idx(offset, 1), sum, sum)
			}
		})
		return sums
	}
	// Rows are added six at a time while there are so many.
	const unrolled = 6
	sixes := GP64()
	LEAQ(Mem{Base: group, Disp: 1 - unrolled}, sixes)
	count(n, 1, func(i reg.Register) {
		total := s.vectors(1)[0]
		zero(total)
		count(rowBytes, laneBytes, func(offset reg.Register) {
			strip := GP64()
			LEAQ(Mem{Base: table, Index: offset, Scale: 1}, strip)
			sums := sumRows(strip, func(add func(reg.Register, int)) {
				k := GP64()
				XORQ(k, k)
				countOn(k, sixes, unrolled, func() {
					for ahead := range unrolled {
						add(k, ahead)
					}
				})
				countOn(k, group, 1, func() { add(k, 0) })
			})
			for r, sum := range sums {
				s.multiplyAdd(s.at(vector, r).Idx(offset, 1), sum, total)
			}
		})
		LEAQ(Mem{Base: rows, Index: group, Scale: 2}, rows)
		rest := YMM()
		if s.bytes == avx512.bytes {
			VEXTRACTI64X4(U8(1), total, rest)
			VPADDD(rest, total.AsY(), total.AsY())
		}
		sum := total.AsX()
		VEXTRACTI128(U8(1), total.AsY(), rest.AsX())
		VPADDD(rest.AsX(), sum, sum)
		for _, order := range []uint8{0b01001110, 0b10110001} {
			VPSHUFD(U8(order), sum, rest.AsX())
			VPADDD(rest.AsX(), sum, sum)
		}
		VCVTDQ2PS(sum, sum)
		VMULSS(unit, sum, sum)
		VMOVSS(sum, Mem{Base: dst, Index: i, Scale: 4})
	})
	finish()
}
