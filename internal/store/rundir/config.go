package rundir

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"chuhe/configs"
	"chuhe/internal/store/atomicfile"
)

func (d *Dir) readConfig() (configs.Config, error) {
	text, err := d.readText(configFile)
	if err != nil {
		return configs.Config{}, err
	}
	c, err := configs.ParseStored(text)
	if errors.Is(err, configs.ErrIncomplete) {
		return c, fmt.Errorf("config %s is %w", d.file(configFile), err)
	} else if err != nil {
		return c, fmt.Errorf("config %s: %w", d.file(configFile), err)
	}
	return c, nil
}

func (d *Dir) writeConfig(c configs.Config) error {
	const heading = "# This run's settings. Change them with: chuhe run --set key=value\n\n"
	err := atomicfile.Write(d.file(configFile), append([]byte(heading), c.Encode()...))
	if err == nil {
		d.Config = c
	}
	return err
}

// CheckChanges refuses, by name, a config that a begun run cannot take.
func (d *Dir) CheckChanges(next configs.Config) error {
	from := d.Config
	if next.Network != from.Network {
		// The network may have grown.
		if champion, err := d.Champion(); err == nil {
			from.Network.Hidden = max(from.Network.Hidden, champion.Hidden)
		}
		if next.Network.Hidden == d.Config.Network.Hidden {
			next.Network.Hidden = from.Network.Hidden
		}
	}
	if next.Network.Max(from.Network) != next.Network {
		return fmt.Errorf("the network of %s is %v, and cannot narrow to %v: use a new folder, with train --games-from", d.Path, from.Network.Describe(), next.Network.Describe())
	}
	for _, c := range from.Changes(next) {
		if c.Key == "game" || c.Key == "seed" || c.Key == "encoding" {
			return fmt.Errorf("%s cannot change from %s to %s in %s, whose run has begun: use a new folder", c.Key, cmp.Or(c.From, `""`), cmp.Or(c.To, `""`), d.Path)
		}
	}
	return nil
}

// A changeEntry is a line of changes.jsonl.
type changeEntry struct {
	Time       time.Time        `json:"time"`
	Generation int              `json:"generation"`
	Changes    []configs.Change `json:"changes"`
}

// reconfigure stores a new config, and logs what changed.
func (o *Owner) reconfigure(next configs.Config) error {
	changes := o.Config.Changes(next)
	if len(changes) == 0 {
		return nil
	}
	if err := appendLine(o.file(changesFile), changeEntry{time.Now().UTC(), o.State.Generation, changes}); err != nil {
		return err
	}
	for _, c := range changes {
		o.notef("Changed %s from %s to %s.", c.Key, c.From, c.To)
	}
	return o.writeConfig(next)
}
