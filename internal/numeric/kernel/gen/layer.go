package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// maxInputs is kernel.MaxInputs.
const maxInputs = 4096

// beginLayer starts a kernel that applies a kernel.FixedLayer, and loads the layer with the named form of its weights.
func beginLayer(name, form string) (weights, bias reg.Register, shift, floor reg.VecVirtual) {
	TEXT(name, 0, "func(dst, units []int16, layer *struct{ pairs []int16; bias []int32; shift, floor int64; rows []int16 })")
	layer := Dereference(Param("layer"))
	weights, bias = Load(layer.Field(form).Base(), GP64()), Load(layer.Field("bias").Base(), GP64())
	shift, floor = XMM(), YMM()
	VMOVQ(Load(layer.Field("shift"), GP64()), shift)
	VMOVQ(Load(layer.Field("floor"), GP64()), floor.AsX())
	VPBROADCASTW(floor.AsX(), floor)
	return weights, bias, shift, floor
}

// denseLayer multiplies every pair of inputs, with AVX-512.
func denseLayer() {
	// Each of several pairs has its own totals, as the fused step takes several cycles.
	const pairsAtOnce, registers = 4, 2
	s := avx512
	weights, bias, shift, floor := beginLayer("layerWide", "pairs")
	dst, outputs, units, inputs := base("dst"), length("dst"), base("units"), length("units")
	count(outputs, laneBytes/2, func(reg.Register) {
		totals := s.vectors(registers * pairsAtOnce)
		for r, total := range totals[:registers] {
			VMOVUPS(s.at(bias, r), total)
		}
		zero(totals[registers:]...)
		count(inputs, 2*pairsAtOnce, func(i reg.Register) {
			for k := range pairsAtOnce {
				pair := s.vectors(1)[0]
				VPBROADCASTD(Mem{Base: units, Index: i, Scale: 2, Disp: 4 * k}, pair)
				for r, total := range totals[k*registers:][:registers] {
					s.multiplyAdd(s.at(weights, k*registers+r), pair, total)
				}
			}
			advance(pairsAtOnce*2*laneBytes, weights)
		})
		for r, total := range totals[registers:] {
			VPADDD(total, totals[r%registers], totals[r%registers])
		}
		for half, total := range totals[:registers] {
			packed := YMM()
			VPSRAD(shift, total, total)
			VPMOVSDW(total, packed)
			VPMAXSW(floor, packed, packed)
			VMOVUPS(packed, at(dst, half))
		}
		advance(laneBytes, dst)
		advance(2*laneBytes, bias)
	})
	finish()
}

// sparseLayer multiplies only the inputs that are not zero, with AVX2. It takes them two at a time, and interleaves their rows.
func sparseLayer(shuffles Mem) {
	weights, bias, shift, floor := beginLayer("layerAsm", "rows")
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
			low, high := totals[2*half], totals[2*half+1]
			VPSRAD(shift, low, low)
			VPSRAD(shift, high, high)
			VPACKSSDW(high, low, low)
			VPMAXSW(floor, low, low)
			VMOVUPS(low, at(dst, half))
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
	values, places, found = GP64(), GP64(), GP64()
	LEAQ(AllocLocal(2*maxInputs+16), values)
	LEAQ(AllocLocal(2*maxInputs+16), places)
	units, lookup, none, next, step := base("units"), GP64(), YMM(), XMM(), XMM()
	LEAQ(shuffles, lookup)
	XORQ(found, found)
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
