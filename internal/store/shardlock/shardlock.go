// Package shardlock marks the shards that a process is still writing, so that no other deletes or rewrites them.
//
// The lock is on a file beside the shard, since on Windows one on the shard would keep out its readers.
package shardlock

import (
	"chuhe/internal/store/atomicfile"
	"chuhe/internal/store/filelock"
)

// Suffix follows the shard's name in that of its lock.
const Suffix = ".lock"

// Hold locks a shard that is about to be made.
func Hold(shard string) (release func(), err error) {
	lock := filelock.New(shard + Suffix)
	if err := lock.Lock(); err != nil {
		return nil, err
	}
	return func() {
		_ = lock.Close()
		_ = atomicfile.Remove(lock.Path())
	}, nil
}

// Held reports whether a shard that exists has a live writer.
func Held(shard string) bool { return filelock.Held(shard + Suffix) }
