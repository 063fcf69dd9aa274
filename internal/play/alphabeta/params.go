package alphabeta

// Params are the search's constants; package tunable explains the tags. Margins are in
// units of score. Surprises are in 256ths of a nat, reductions in 256ths of a ply, and weights in 256ths.
type Params struct {
	Aspiration int `tune:"aspiration=9 4..200 4"`

	// A move's surprise weighs its logit against its histories.
	PolicyWeight   int `tune:"policy_weight=229 64..512 32"`
	HistoryWeight  int `tune:"history_weight=450 0..1024 96"`
	ReplyWeight    int `tune:"reply_weight=357 0..1024 96"`
	FollowUpWeight int `tune:"follow_up_weight=305 0..1024 96"`
	// A move that fails high gains so much history for each ply of depth, and those before it lose so much.
	HistoryBonus int `tune:"history_bonus=260 0..1024 64"`
	HistoryMalus int `tune:"history_malus=260 0..1024 64"`
	// The static score is corrected by what searches found in positions that are partly the same.
	GuardCorrection   int `tune:"guard_correction=62 0..512 48"`
	OfficerCorrection int `tune:"officer_correction=175 0..512 48"`
	MoveCorrection    int `tune:"move_correction=67 0..512 48"`
	CorrectionRate    int `tune:"correction_rate=206 16..768 64"`

	// A leaf's score moves by this weight toward its parent's, which is taken to be within the reach of it.
	Smoothing      int `tune:"smoothing=85 0..256 32"`
	SmoothingReach int `tune:"smoothing_reach=45 0..200 16"`

	// Margins have this weight, less MarginDraw × the chance of a draw.
	MarginWeight int `tune:"margin_weight=322 64..768 0"`
	MarginDraw   int `tune:"margin_draw=300 0..768 64"`

	ReverseFutility          int `tune:"reverse_futility=47 10..300 16"`
	ReverseFutilityBase      int `tune:"reverse_futility_base=-55 -100..200 20"`
	ReverseFutilitySquare    int `tune:"reverse_futility_square=4 0..32 2"`
	ReverseFutilityDoubt     int `tune:"reverse_futility_doubt=95 0..512 48"`
	ReverseFutilityImproving int `tune:"reverse_futility_improving=95 0..200 24"`
	NullReduction            int `tune:"null_reduction=1450 256..2048 192"`
	NullReductionDepth       int `tune:"null_reduction_depth=95 0..256 24"`
	NullMargin               int `tune:"null_margin=15 -100..200 24"`
	SingularDepth            int `tune:"singular_depth=7 3..100 0"`
	SingularMargin           int `tune:"singular_margin=758 64..2560 192"`
	DoubleExtension          int `tune:"double_extension=50 0..2000 16"`

	// Moves are tried while their surprise is within a limit, which grows with depth.
	SurpriseLimit     int `tune:"surprise_limit=430 128..2048 128"`
	SurpriseDepth     int `tune:"surprise_depth=155 32..768 48"`
	SurpriseImproving int `tune:"surprise_improving=90 0..512 80"`
	SurprisePV        int `tune:"surprise_pv=191 0..1024 128"`
	Futility          int `tune:"futility=95 -100..400 32"`
	FutilityDepth     int `tune:"futility_depth=58 5..200 16"`
	// FutilitySurprise narrows the margin for each nat of a move's surprise.
	FutilitySurprise int `tune:"futility_surprise=34 0..100 12"`

	Reduction int `tune:"reduction=-49 -512..512 96"`
	// Each nat of surprise reduces by ReductionSurprise + ReductionGrowth × ln depth.
	ReductionSurprise int `tune:"reduction_surprise=161 0..512 32"`
	ReductionGrowth   int `tune:"reduction_growth=27 0..256 20"`
	ReductionPV       int `tune:"reduction_pv=226 0..768 96"`
	ReductionCut      int `tune:"reduction_cut=240 0..768 96"`
	ReductionWorse    int `tune:"reduction_worse=47 -256..512 96"`
	// Each unit by which the node's score is short of alpha adds this weight of a reduction's unit, and each unit of doubt takes this off.
	ReductionShortfall int `tune:"reduction_shortfall=384 0..2048 256"`
	ReductionDoubt     int `tune:"reduction_doubt=760 0..2048 320"`

	// A leaf that is in check stands if it is so far over beta.
	HarmlessCheck int `tune:"harmless_check=40 -8000..1000 48"`

	// The search for a mate by checks and threats may take this weight of the nodes, and more once the game is nearly won.
	MateShare    int `tune:"mate_share=4 0..256 0"`
	MateShareWon int `tune:"mate_share_won=160 0..256 0"`

	// A move's usual time is scaled by TimeScale, more as other moves take the nodes, and more as the score falls.
	TimeScale  int `tune:"time_scale=230 32..1024 0"`
	TimeRivals int `tune:"time_rivals=400 0..2048 0"`
	TimeFall   int `tune:"time_fall=256 0..2048 0"`
}
