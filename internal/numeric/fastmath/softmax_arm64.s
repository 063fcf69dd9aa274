//go:build !noasm

#include "textflag.h"
#include "../kernel/neon_arm64.h"

#define TERM(coefficient) \
	FMUL(0, 0, 2) \
	FADD(0, 0, coefficient)

// EXP turns the logits in V0 into Exp((V0 − V30) × V31), step for step, and leaves them as integers in V1.
#define EXP \
	FSUB(0, 0, 30)           \
	FMUL(0, 0, 31)           \
	FMAX(0, 0, 16)           \
	FMUL(0, 0, 17)           \
	FADD(1, 0, 18)           \
	FSUB(2, 1, 18)           \
	FSUB(2, 0, 2)            \
	FMUL(2, 2, 19)           \
	VMOV V20.B16, V0.B16     \
	TERM(21)                 \
	TERM(22)                 \
	TERM(23)                 \
	TERM(24)                 \
	TERM(24)                 \
	VSHL $23, V1.S4, V1.S4   \
	VADD V1.S4, V0.S4, V0.S4 \
	FMUL(1, 0, 25)           \
	FCVTZS(1, 1)

// func softmaxAsm(logits []float32, scale float32)
TEXT ·softmaxAsm(SB), NOSPLIT, $0-28
	MOVD    logits_base+0(FP), R0
	MOVD    logits_len+8(FP), R1
	FMOVS   scale+24(FP), F31
	VDUP    V31.S[0], V31.S4
	MOVD    $·softmaxConstants(SB), R2
	VLD4R.P 16(R2), [V16.S4, V17.S4, V18.S4, V19.S4]
	VLD4R.P 16(R2), [V20.S4, V21.S4, V22.S4, V23.S4]
	VLD2R   (R2), [V24.S4, V25.S4]

	// R3 is the last four logits, which may overlap the four before, and R4 the end.
	ADD  R1<<2, R0, R4
	SUB  $16, R4, R3
	VLD1 (R3), [V30.S4]
	MOVD R0, R2

top:
	VLD1.P 16(R2), [V0.S4]
	FMAX(30, 30, 0)
	CMP    R3, R2
	BLO    top
	FMAXV(30, 30)
	VDUP   V30.S[0], V30.S4
	VEOR   V29.B16, V29.B16, V29.B16
	MOVD   R0, R2

four:
	VLD1   (R2), [V0.S4]
	EXP
	VADD   V1.S4, V29.S4, V29.S4
	VST1.P [V0.S4], 16(R2)
	CMP    R3, R2
	BLS    four
	VADDV  V29.S4, V29

one:
	CMP     R4, R2
	BHS     divide
	VLD1R   (R2), [V0.S4]
	EXP
	VADD    V1.S4, V29.S4, V29.S4
	FMOVS.P F0, 4(R2)
	B       one

divide:
	SCVTF(29, 29)
	FDIVS F29, F25, F29
	VDUP  V29.S[0], V29.S4
	VLD1  (R3), [V1.S4]
	FMUL(1, 1, 29)

scale:
	VLD1   (R0), [V0.S4]
	FMUL(0, 0, 29)
	VST1.P [V0.S4], 16(R0)
	CMP    R3, R0
	BLO    scale
	VST1   [V1.S4], (R3)
	RET
