//go:build !noasm

#include "textflag.h"
#include "neon_arm64.h"

// LOAD_STRIP loads 32 lanes of the table at R1, from the row whose number is element R7 of a list. A row has R4 bytes.
#define LOAD_STRIP(list) \
	MOVHU (list)(R7<<1), R8 \
	MADD  R4, R1, R8, R8    \
	VLD1  (R8), [V16.H8, V17.H8, V18.H8, V19.H8]

#define EACH_LANE(op) \
	op V16.H8, V0.H8, V0.H8 \
	op V17.H8, V1.H8, V1.H8 \
	op V18.H8, V2.H8, V2.H8 \
	op V19.H8, V3.H8, V3.H8

// ACTIVATE leaves the rounded high half of 4x × 4(x + ½), which has the units' nine fraction bits.
#define ACTIVATE(n, v) \
	SMAX(n, n, 29)            \
	SMIN(n, n, 30)            \
	VSHL $2, v.H8, v.H8       \
	VADD V31.H8, v.H8, V16.H8 \
	SQRDMULH(n, n, 16)

// func updateAsm(sums, units, base, table []int16, removed, added []uint16)
TEXT ·updateAsm(SB), NOSPLIT, $0-144
	MOVD sums_base+0(FP), R0
	MOVD sums_len+8(FP), R6
	MOVD units_base+24(FP), R9
	MOVD base_base+48(FP), R5
	MOVD table_base+72(FP), R1
	MOVD removed_base+96(FP), R10
	MOVD removed_len+104(FP), R11
	MOVD added_base+120(FP), R2
	MOVD added_len+128(FP), R3
	LSL  $1, R6, R4
	VEOR V29.B16, V29.B16, V29.B16
	MOVD $7679, R7
	VDUP R7, V30.H8
	MOVD $2048, R7
	VDUP R7, V31.H8

strip:
	VLD1.P 64(R5), [V0.H8, V1.H8, V2.H8, V3.H8]
	MOVD   ZR, R7
	CBZ    R3, store

row:
	LOAD_STRIP(R2)
	EACH_LANE(VADD)
	CMP R11, R7
	BGE next
	LOAD_STRIP(R10)
	EACH_LANE(VSUB)

next:
	ADD $1, R7
	CMP R3, R7
	BLT row

store:
	VST1.P [V0.H8, V1.H8, V2.H8, V3.H8], 64(R0)
	ACTIVATE(0, V0)
	ACTIVATE(1, V1)
	ACTIVATE(2, V2)
	ACTIVATE(3, V3)
	VST1.P [V0.H8, V1.H8, V2.H8, V3.H8], 64(R9)
	ADD    $64, R1
	SUBS   $32, R6
	BGT    strip
	RET

// EIGHT_OUTPUTS adds the products of the input in V28 and a register of weights to two registers of totals.
#define EIGHT_OUTPUTS(low, high, weights) \
	SMLAL(low, weights, 28) \
	SMLAL2(high, weights, 28)

#define NARROW(d, low, high) \
	SSHL4S(low, low, 30)   \
	SSHL4S(high, high, 30) \
	SQXTN(d, low)          \
	SQXTN2(d, high)        \
	SMAX(d, d, 31)

// func layerAsm(dst, units []int16, layer *FixedLayer)
TEXT ·layerAsm(SB), NOSPLIT, $0-56
	MOVD dst_base+0(FP), R0
	MOVD dst_len+8(FP), R6
	MOVD layer+48(FP), R8
	MOVD 0(R8), R1
	MOVD 24(R8), R5
	MOVD 48(R8), R7
	NEG  R7, R7
	VDUP R7, V30.S4
	MOVD 56(R8), R7
	VDUP R7, V31.H8

strip:
	VLD1.P 64(R5), [V0.S4, V1.S4, V2.S4, V3.S4]
	VLD1.P 64(R5), [V4.S4, V5.S4, V6.S4, V7.S4]
	MOVD   units_base+24(FP), R2
	MOVD   units_len+32(FP), R3

unit:
	VLD1R.P 2(R2), [V28.H8]
	VLD1.P  64(R1), [V16.H8, V17.H8, V18.H8, V19.H8]
	EIGHT_OUTPUTS(0, 1, 16)
	EIGHT_OUTPUTS(2, 3, 17)
	EIGHT_OUTPUTS(4, 5, 18)
	EIGHT_OUTPUTS(6, 7, 19)
	SUBS    $1, R3
	BGT     unit

	NARROW(16, 0, 1)
	NARROW(17, 2, 3)
	NARROW(18, 4, 5)
	NARROW(19, 6, 7)
	VST1.P [V16.H8, V17.H8, V18.H8, V19.H8], 64(R0)
	SUBS   $32, R6
	BGT    strip
	RET

#define ZERO(v) VEOR v.B16, v.B16, v.B16

#define MULTIPLY_ADD(n, m) \
	SMLAL(4, n, m) \
	SMLAL2(5, n, m)

// func dotsFixedAsm(dst []float32, vector, table []int16, rows []uint16, group int, unit float32)
TEXT ·dotsFixedAsm(SB), NOSPLIT, $0-108
	MOVD  dst_base+0(FP), R0
	MOVD  dst_len+8(FP), R9
	MOVD  vector_len+32(FP), R4
	MOVD  rows_base+72(FP), R2
	MOVD  group+96(FP), R3
	FMOVS unit+104(FP), F31
	LSL   $1, R4
	CBZ   R9, done

dot:
	MOVD vector_base+24(FP), R5
	MOVD table_base+48(FP), R1
	MOVD R4, R6
	ZERO(V4)
	ZERO(V5)

strip:
	ZERO(V0)
	ZERO(V1)
	ZERO(V2)
	ZERO(V3)
	MOVD ZR, R7

row:
	LOAD_STRIP(R2)
	EACH_LANE(VADD)
	ADD $1, R7
	CMP R3, R7
	BLT row

	VLD1.P 64(R5), [V16.H8, V17.H8, V18.H8, V19.H8]
	MULTIPLY_ADD(0, 16)
	MULTIPLY_ADD(1, 17)
	MULTIPLY_ADD(2, 18)
	MULTIPLY_ADD(3, 19)
	ADD    $64, R1
	SUBS   $64, R6
	BGT    strip

	VADD    V5.S4, V4.S4, V4.S4
	VADDV   V4.S4, V4
	SCVTF(4, 4)
	FMULS   F31, F4
	FMOVS.P F4, 4(R0)
	ADD     R3<<1, R2
	SUBS    $1, R9
	BGT     dot

done:
	RET

// func prefetch(p unsafe.Pointer)
TEXT ·prefetch(SB), NOSPLIT, $0-8
	MOVD p+0(FP), R0
	PRFM (R0), PLDL1KEEP
	RET
