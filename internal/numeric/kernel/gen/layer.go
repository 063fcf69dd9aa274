package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// maxInputs is kernel.MaxInputs.
const maxInputs = 4096

// beginLayer starts a kernel that applies a kernel.FixedLayer, and loads the layer.
func beginLayer(name string, s instructionSet) (weights, bias reg.Register, shift, floor reg.VecVirtual) {
	TEXT(name, 0, "func(dst, units []int16, layer *struct{ rows []int16; bias []int32; shift, floor int64 })")
	layer := Dereference(Param("layer"))
	weights, bias = Load(layer.Field("rows").Base(), GP64()), Load(layer.Field("bias").Base(), GP64())
	shift, floor = XMM(), s.vectors(1)[0]
	VMOVQ(Load(layer.Field("shift"), GP64()), shift)
	VMOVQ(Load(layer.Field("floor"), GP64()), floor.AsX())
	VPBROADCASTW(floor.AsX(), floor)
	return weights, bias, shift, floor
}

// wideLayer is sparseLayer with AVX-512.
func wideLayer() {
	// Each of several pairs has its own totals, as the fused step takes several cycles.
	const pairsAtOnce = 4
	s := avx512
	weights, bias, shift, floor := beginLayer("layerWide", s)
	values, places, active := listActiveWide()
	dst, stripBytes := base("dst"), byteLength("units", 6)
	count(length("dst"), laneBytes/2, func(reg.Register) {
		totals := s.vectors(2 * pairsAtOnce)
		for r, quarters := range []uint8{0b10001000, 0b11011101} {
			VMOVUPS(s.at(bias, 0), totals[r])
			VSHUFI32X4(U8(quarters), s.at(bias, 1), totals[r], totals[r])
		}
		zero(totals[2:]...)
		count(active, 2*pairsAtOnce, func(i reg.Register) {
			for k := range pairsAtOnce {
				first, second, pair, a, b := GP64(), GP64(), ZMM(), ZMM(), ZMM()
				MOVWQZX(Mem{Base: places, Index: i, Scale: 2, Disp: 4 * k}, first)
				MOVWQZX(Mem{Base: places, Index: i, Scale: 2, Disp: 4*k + 2}, second)
				VPBROADCASTD(Mem{Base: values, Index: i, Scale: 2, Disp: 4 * k}, pair)
				VMOVUPS(s.at(weights, 0).Idx(first, 8), a)
				VMOVUPS(s.at(weights, 0).Idx(second, 8), b)
				for r, interleave := range []func(...Op){VPUNPCKLWD, VPUNPCKHWD} {
					both := ZMM()
					interleave(b, a, both)
					VPDPWSSD(pair, both, totals[2*k+r])
				}
			}
		})
		for r, total := range totals[2:] {
			VPADDD(total, totals[r%2], totals[r%2])
		}
		storeOutputs(totals[0], totals[1], shift, floor, s.at(dst, 0))
		ADDQ(stripBytes, weights)
		advance(laneBytes, dst)
		advance(2*laneBytes, bias)
	})
	finish()
}

// listActiveWide is listActive with AVX-512. Eight zeros end both lists.
func listActiveWide() (values, places, found reg.Register) {
	const lanes = laneBytes / 2
	firstPlaces := GLOBL("firstWidePlaces", RODATA|NOPTR)
	for lane := range lanes + 1 {
		DATA(2*lane, U16(lane*laneBytes/8))
	}
	values, places, found = newLists()
	units, next, step, packed := base("units"), ZMM(), ZMM(), ZMM()
	VMOVUPS(firstPlaces, next)
	VPBROADCASTW(firstPlaces.Offset(laneBytes), step)
	count(length("units"), lanes, func(i reg.Register) {
		on, number := K(), GP64()
		VMOVUPS(Mem{Base: units, Index: i, Scale: 2}, packed)
		VPTESTMW(packed, packed, on)
		// Some processors are very slow to compress straight into memory.
		VPCOMPRESSW_Z(packed, on, packed)
		VMOVUPS(packed, Mem{Base: values, Index: found, Scale: 2})
		VPCOMPRESSW_Z(next, on, packed)
		VMOVUPS(packed, Mem{Base: places, Index: found, Scale: 2})
		VPADDW(step, next, next)
		KMOVD(on, number.As32())
		POPCNTL(number.As32(), number.As32())
		ADDQ(number, found)
	})
	zero(packed)
	VMOVUPS(packed.AsX(), Mem{Base: values, Index: found, Scale: 2})
	VMOVUPS(packed.AsX(), Mem{Base: places, Index: found, Scale: 2})
	return values, places, found
}

// newLists returns two empty lists on the stack, and their count.
func newLists() (values, places, found reg.Register) {
	values, places, found = GP64(), GP64(), GP64()
	LEAQ(AllocLocal(2*maxInputs+16), values)
	LEAQ(AllocLocal(2*maxInputs+16), places)
	XORQ(found, found)
	return values, places, found
}

// storeOutputs rounds the totals of interleaved rows. Packing them restores their order.
func storeOutputs(low, high, shift, floor reg.VecVirtual, dst Mem) {
	VPSRAD(shift, low, low)
	VPSRAD(shift, high, high)
	VPACKSSDW(high, low, low)
	VPMAXSW(floor, low, low)
	VMOVUPS(low, dst)
}

// sparseLayer multiplies only the inputs that are not zero, with AVX2. It takes them two at a time, and interleaves their rows.
func sparseLayer(shuffles Mem) {
	weights, bias, shift, floor := beginLayer("layerAsm", avx2)
	values, places, active := listActive(shuffles)
	dst, stripBytes := base("dst"), byteLength("units", 6)
	count(length("dst"), laneBytes/2, func(reg.Register) {
		// Interleaving and packing both keep to the halves of a register, so the bias is put in that order.
		totals := vectors(4)
		for r, total := range totals {
			VMOVUPS(at(bias, r&^1), total)
			VPERM2I128(U8(0x20+0x11*(r&1)), at(bias, r|1), total, total)
		}
		count(active, 2, func(i reg.Register) {
			first, second, pair := GP64(), GP64(), YMM()
			MOVWQZX(Mem{Base: places, Index: i, Scale: 2}, first)
			MOVWQZX(Mem{Base: places, Index: i, Scale: 2, Disp: 2}, second)
			VPBROADCASTD(Mem{Base: values, Index: i, Scale: 2}, pair)
			for half := range 2 {
				a, b := YMM(), YMM()
				VMOVUPS(at(weights, half).Idx(first, 8), a)
				VMOVUPS(at(weights, half).Idx(second, 8), b)
				for r, interleave := range []func(...Op){VPUNPCKLWD, VPUNPCKHWD} {
					products := YMM()
					interleave(b, a, products)
					VPMADDWD(pair, products, products)
					VPADDD(products, totals[2*half+r], totals[2*half+r])
				}
			}
		})
		for half := range 2 {
			storeOutputs(totals[2*half], totals[2*half+1], shift, floor, at(dst, half))
		}
		ADDQ(stripBytes, weights)
		advance(laneBytes, dst)
		advance(2*laneBytes, bias)
	})
	finish()
}

// listActive lists the units that are not zero on the stack, with an eighth of each one's offset in a strip. A zero ends both lists.
func listActive(shuffles Mem) (values, places, found reg.Register) {
	firstPlaces := GLOBL("firstPlaces", RODATA|NOPTR)
	for lane := range 16 {
		DATA(2*lane, U16(min(lane, 8)*laneBytes/8))
	}
	values, places, found = newLists()
	units, lookup, none, next, step := base("units"), GP64(), YMM(), XMM(), XMM()
	LEAQ(shuffles, lookup)
	VPXOR(none, none, none)
	VMOVDQU(firstPlaces, next)
	VMOVDQU(firstPlaces.Offset(16), step)
	count(length("units"), 8*4, func(i reg.Register) {
		eight := func(k int) Mem { return Mem{Base: units, Index: i, Scale: 2, Disp: 16 * k} }
		for k := 0; k < 4; k += 2 {
			a, b, masks := XMM(), XMM(), GP64()
			VPCMPEQW(eight(k), none.AsX(), a)
			VPCMPEQW(eight(k+1), none.AsX(), b)
			VPACKSSWB(b, a, a)
			VPMOVMSKB(a, masks.As32())
			for half := range 2 {
				mask, order, packed := GP64(), XMM(), XMM()
				MOVBLZX(masks.As8(), mask.As32())
				SHRL(U8(8), masks.As32())
				SHLL(U8(4), mask.As32())
				VMOVDQU(Mem{Base: lookup, Index: mask, Scale: 1}, order)
				VMOVDQU(eight(k+half), packed)
				VPSHUFB(order, packed, packed)
				VMOVDQU(packed, Mem{Base: values, Index: found, Scale: 2})
				VPSHUFB(order, next, packed)
				VMOVDQU(packed, Mem{Base: places, Index: found, Scale: 2})
				VPADDW(step, next, next)
				XORL(U32(0xFF<<4), mask.As32())
				POPCNTL(mask.As32(), mask.As32())
				ADDQ(mask, found)
			}
		}
	})
	MOVW(U16(0), Mem{Base: values, Index: found, Scale: 2})
	MOVW(U16(0), Mem{Base: places, Index: found, Scale: 2})
	return values, places, found
}
