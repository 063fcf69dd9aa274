//go:build !noasm

#include "textflag.h"
#include "neon_arm64.h"

// Every kernel works on strips of 32 lanes, with the table's strip at R1, the
// row numbers at R2 and the bytes of a row in R4. ROW puts row R7's address in R8.
#define ROW \
	MOVHU (R2)(R7<<1), R8 \
	MADD  R4, R1, R8, R8

#define LOAD_ROW \
	VLD1.P 64(R8), [V16.S4, V17.S4, V18.S4, V19.S4] \
	VLD1   (R8), [V20.S4, V21.S4, V22.S4, V23.S4]

// func gatherAsm(dst, table []float32, rows []uint16, scales []float32)
TEXT ·gatherAsm(SB), NOSPLIT, $0-96
	MOVD dst_base+0(FP), R0
	MOVD dst_len+8(FP), R6
	MOVD table_base+24(FP), R1
	MOVD rows_base+48(FP), R2
	MOVD rows_len+56(FP), R3
	LSL  $2, R6, R4
	CBZ  R3, done

strip:
	ADD  $64, R0, R9
	VLD1 (R0), [V0.S4, V1.S4, V2.S4, V3.S4]
	VLD1 (R9), [V4.S4, V5.S4, V6.S4, V7.S4]
	MOVD scales_base+72(FP), R5
	MOVD ZR, R7

row:
	ROW
	LOAD_ROW
	VLD1R.P 4(R5), [V31.S4]
	VFMLA   V31.S4, V16.S4, V0.S4
	VFMLA   V31.S4, V17.S4, V1.S4
	VFMLA   V31.S4, V18.S4, V2.S4
	VFMLA   V31.S4, V19.S4, V3.S4
	VFMLA   V31.S4, V20.S4, V4.S4
	VFMLA   V31.S4, V21.S4, V5.S4
	VFMLA   V31.S4, V22.S4, V6.S4
	VFMLA   V31.S4, V23.S4, V7.S4
	ADD     $1, R7
	CMP     R3, R7
	BLT     row

	VST1.P [V0.S4, V1.S4, V2.S4, V3.S4], 64(R0)
	VST1.P [V4.S4, V5.S4, V6.S4, V7.S4], 64(R0)
	ADD    $128, R1
	SUBS   $32, R6
	BGT    strip

done:
	RET

// func scatterAsm(src, table []float32, rows []uint16, scales []float32)
TEXT ·scatterAsm(SB), NOSPLIT, $0-96
	MOVD src_base+0(FP), R0
	MOVD src_len+8(FP), R6
	MOVD table_base+24(FP), R1
	MOVD rows_base+48(FP), R2
	MOVD rows_len+56(FP), R3
	LSL  $2, R6, R4
	CBZ  R3, done

strip:
	VLD1.P 64(R0), [V0.S4, V1.S4, V2.S4, V3.S4]
	VLD1.P 64(R0), [V4.S4, V5.S4, V6.S4, V7.S4]
	MOVD   scales_base+72(FP), R5
	MOVD   ZR, R7

row:
	ROW
	MOVD    R8, R9
	LOAD_ROW
	VLD1R.P 4(R5), [V31.S4]
	VFMLA   V31.S4, V0.S4, V16.S4
	VFMLA   V31.S4, V1.S4, V17.S4
	VFMLA   V31.S4, V2.S4, V18.S4
	VFMLA   V31.S4, V3.S4, V19.S4
	VFMLA   V31.S4, V4.S4, V20.S4
	VFMLA   V31.S4, V5.S4, V21.S4
	VFMLA   V31.S4, V6.S4, V22.S4
	VFMLA   V31.S4, V7.S4, V23.S4
	VST1    [V16.S4, V17.S4, V18.S4, V19.S4], (R9)
	VST1    [V20.S4, V21.S4, V22.S4, V23.S4], (R8)
	ADD     $1, R7
	CMP     R3, R7
	BLT     row

	ADD  $128, R1
	SUBS $32, R6
	BGT  strip

done:
	RET

// func dotsAsm(dst, vector, table []float32, rows []uint16, group int)
TEXT ·dotsAsm(SB), NOSPLIT, $0-104
	MOVD dst_base+0(FP), R0
	MOVD dst_len+8(FP), R10
	MOVD vector_len+32(FP), R11
	MOVD rows_base+72(FP), R2
	MOVD group+96(FP), R3
	LSL  $2, R11, R4
	CBZ  R10, done

output:
	VEOR V24.B16, V24.B16, V24.B16
	VEOR V25.B16, V25.B16, V25.B16
	VEOR V26.B16, V26.B16, V26.B16
	VEOR V27.B16, V27.B16, V27.B16
	MOVD vector_base+24(FP), R5
	MOVD table_base+48(FP), R1
	MOVD R11, R6

strip:
	VLD1.P 64(R5), [V0.S4, V1.S4, V2.S4, V3.S4]
	VLD1.P 64(R5), [V4.S4, V5.S4, V6.S4, V7.S4]
	MOVD   ZR, R7

row:
	ROW
	LOAD_ROW
	VFMLA V0.S4, V16.S4, V24.S4
	VFMLA V1.S4, V17.S4, V25.S4
	VFMLA V2.S4, V18.S4, V26.S4
	VFMLA V3.S4, V19.S4, V27.S4
	VFMLA V4.S4, V20.S4, V24.S4
	VFMLA V5.S4, V21.S4, V25.S4
	VFMLA V6.S4, V22.S4, V26.S4
	VFMLA V7.S4, V23.S4, V27.S4
	ADD   $1, R7
	CMP   R3, R7
	BLT   row

	ADD  $128, R1
	SUBS $32, R6
	BGT  strip

	FADD(24, 24, 25)
	FADD(26, 26, 27)
	FADD(24, 24, 26)
	FADDP(24, 24, 24)
	FADDP(24, 24, 24)
	FMOVS.P F24, 4(R0)
	ADD     R3<<1, R2, R2
	SUBS    $1, R10
	BGT     output

done:
	RET

// func adamAsm(weights, gradient, mean, variance, average []float32, rates *AdamRates)
TEXT ·adamAsm(SB), NOSPLIT, $0-128
	MOVD    weights_base+0(FP), R0
	MOVD    weights_len+8(FP), R6
	MOVD    gradient_base+24(FP), R1
	MOVD    mean_base+48(FP), R2
	MOVD    variance_base+72(FP), R3
	MOVD    average_base+96(FP), R4
	MOVD    rates+120(FP), R5
	VLD1R.P 4(R5), [V24.S4]           // Floor
	VLD1R.P 4(R5), [V25.S4]           // Mean
	VLD1R.P 4(R5), [V26.S4]           // Variance
	VLD1R.P 4(R5), [V27.S4]           // Average
	VLD1R.P 4(R5), [V28.S4]           // Step
	VLD1R.P 4(R5), [V29.S4]           // Epsilon
	VLD1R.P 4(R5), [V30.S4]           // Keep
	VEOR    V31.B16, V31.B16, V31.B16
	CBZ     R6, done

lanes:
	VLD1   (R0), [V0.S4]
	VLD1   (R1), [V1.S4]
	VLD1   (R2), [V2.S4]
	VLD1   (R3), [V3.S4]
	VLD1   (R4), [V4.S4]
	FADD(1, 1, 24)
	FSUB(5, 1, 2)
	VFMLA  V25.S4, V5.S4, V2.S4
	FMUL(1, 1, 1)
	FSUB(5, 1, 3)
	VFMLA  V26.S4, V5.S4, V3.S4
	FSQRT(5, 3)
	FADD(5, 5, 29)
	FDIV(5, 2, 5)
	FMUL(0, 0, 30)
	VFMLS  V28.S4, V5.S4, V0.S4
	FSUB(5, 0, 4)
	VFMLA  V27.S4, V5.S4, V4.S4
	VST1.P [V0.S4], 16(R0)
	VST1.P [V31.S4], 16(R1)
	VST1.P [V2.S4], 16(R2)
	VST1.P [V3.S4], 16(R3)
	VST1.P [V4.S4], 16(R4)
	SUBS   $4, R6
	BGT    lanes

done:
	RET
