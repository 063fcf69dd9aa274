package rundir

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"chuhe/configs"
	"chuhe/data"
)

// planConfig rebuilds a config that is unreadable, or whose game the other files outvote.
func (r *repair) planConfig(why error) error {
	label := r.newestLabel()
	votes := []string{label.Game}
	if why == nil {
		votes = append([]string{r.Config.Game}, votes...)
	}
	if n := r.newestNetwork(); n != nil {
		votes = append(votes, n.Game)
	}
	if r.checkpoint != nil {
		votes = append(votes, r.checkpoint.Spec.Game)
	}
	if r.champion != nil {
		votes = append(votes, r.champion.Game)
	}
	game := majority(votes)
	if why == nil && game == r.Config.Game {
		return nil
	}
	why = cmp.Or(why, fmt.Errorf("it is for %s, and the other files for %s", r.Config.Game, game))
	config, source, err := r.rebuildConfig(game, label)
	if err != nil {
		return err
	}
	r.Config = config
	r.replace(r.file(configFile), fmt.Sprintf("Rebuild %s from %s", configFile, source), why, func() error { return r.writeConfig(config) })
	return nil
}

// majority returns the first of the commonest votes, other than "".
func majority(votes []string) (winner string) {
	counts := map[string]int{}
	for _, vote := range votes {
		if vote != "" {
			counts[vote]++
		}
	}
	for _, vote := range votes {
		if counts[vote] > counts[winner] {
			winner = vote
		}
	}
	return winner
}

func (r *repair) newestLabel() data.Label {
	for _, name := range slices.Backward(r.shardNames()) {
		if shard, err := data.OpenShard(r.file(gamesFolder, name)); err == nil {
			return shard.Label
		}
	}
	return data.Label{}
}

func (r *repair) rebuildConfig(game string, label data.Label) (c configs.Config, source string, err error) {
	if r.checkpoint != nil && r.checkpoint.Config != "" {
		if c, err = configs.ParseStored([]byte(r.checkpoint.Config)); err == nil && c.Game == game {
			return c, "the checkpoint's copy", nil
		}
	}
	// What is left of a file that was cut short still holds.
	text, _ := r.readText(configFile)
	if c, err = configs.ParseStored(text[:bytes.LastIndexByte(text, '\n')+1]); err != nil && !errors.Is(err, configs.ErrIncomplete) || c.Game != game {
		if c, err = configs.LoadFor(game, "default"); err != nil {
			return c, "", err
		}
	}
	if label.Game == game {
		c.Rules = label.Rules
	}
	if n := cmp.Or(r.newestNetwork(), r.champion); n != nil && n.Game == game {
		c.Network = n.Shape
	}
	changes, _ := r.readText(changesFile)
	for line := range bytes.Lines(changes) {
		var entry changeEntry
		changed := c
		_ = json.Unmarshal(line, &entry)
		for _, change := range entry.Changes {
			_ = changed.Set(change.Key + "=" + change.To)
		}
		if changed.Validate() == nil {
			c = changed
		}
	}
	c.Seed = cmp.Or(c.Seed, 1+rand.Int64N(1<<32))
	return c, "the networks' shape, the games' rules, the logged changes and the defaults (check the result)", nil
}
