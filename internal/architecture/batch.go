package architecture

// A Batch is positions with their targets. The lists of all positions are laid
// end to end, since their lengths differ.
type Batch struct {
	// PerMove is the number of features that each move has.
	PerMove      int
	features     []uint16
	moveFeatures []uint16
	policies     []float32
	entries      []batchEntry
}

type batchEntry struct {
	features, moves span
	outcome         [Outcomes]float32
}

type span struct{ start, end int }

// Reset empties the batch.
func (b *Batch) Reset() {
	b.features, b.moveFeatures, b.policies, b.entries = b.features[:0], b.moveFeatures[:0], b.policies[:0], b.entries[:0]
}

// Add copies in a position. policy has a probability for each move, or is empty to teach the value alone. outcome has
// the chances to win, draw and lose, or is all zero to teach the policy alone.
func (b *Batch) Add(features, moveFeatures []uint16, policy []float32, outcome [Outcomes]float32) {
	b.entries = append(b.entries, batchEntry{
		features: span{len(b.features), len(b.features) + len(features)},
		moves:    span{len(b.policies), len(b.policies) + len(policy)},
		outcome:  outcome,
	})
	b.features = append(b.features, features...)
	b.moveFeatures = append(b.moveFeatures, moveFeatures[:len(policy)*b.PerMove]...)
	b.policies = append(b.policies, policy...)
}

// Len counts the positions.
func (b *Batch) Len() int { return len(b.entries) }

func (b *Batch) featuresOf(i int) []uint16 {
	return b.features[b.entries[i].features.start:b.entries[i].features.end]
}

func (b *Batch) moveFeaturesOf(i int) []uint16 {
	return b.moveFeatures[b.entries[i].moves.start*b.PerMove : b.entries[i].moves.end*b.PerMove]
}

// A featureIndex lists, for each feature, the positions of a batch that have it.
type featureIndex struct {
	starts    []int
	positions []uint16
}

// fill is a counting sort.
func (x *featureIndex) fill(b *Batch, features int) {
	x.starts, x.positions = resized(x.starts, features+2), resized(x.positions, len(b.features))
	clear(x.starts)
	for _, feature := range b.features {
		x.starts[int(feature)+2]++
	}
	next := x.starts[1:]
	for feature := range features {
		next[feature+1] += next[feature]
	}
	for i := range b.entries {
		for _, feature := range b.featuresOf(i) {
			x.positions[next[feature]] = uint16(i)
			next[feature]++
		}
	}
}

func (x *featureIndex) positionsOf(feature int) []uint16 {
	return x.positions[x.starts[feature]:x.starts[feature+1]]
}
