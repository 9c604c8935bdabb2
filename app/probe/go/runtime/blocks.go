package runtime

// The order `block`. The next time that the thread looks for work, it gets a goroutine of ours which
// makes a syscall that lasts until the block ends. What Go then does is all its own.

import "internal/runtime/atomic"

type gmpThreadBlock struct {
	state uint32
	m     int32
	until int64
}

const (
	gmpUnused = iota
	gmpWanted
	gmpInKernel
)

// Only the controller changes these, but for a blocker's step from gmpWanted to gmpInKernel.
var (
	gmpBlocks       [64]gmpThreadBlock
	gmpBlocksWanted atomic.Uint32 // whether any may be in gmpWanted
)

func gmpBlockOf(id int32) *gmpThreadBlock {
	for index := range gmpBlocks {
		if block := &gmpBlocks[index]; atomic.Load(&block.state) != gmpUnused && block.m == id {
			return block
		}
	}
	return nil
}

// gmpWantsThread is whether the P's thread is to be blocked, and is not yet.
func gmpWantsThread(pp *p) bool {
	if gmpBlocksWanted.Load() == 0 {
		return false
	}
	block := gmpBlockOf(int32(pp.m.ptr().id))
	return block != nil && atomic.Load(&block.state) == gmpWanted
}

func gmpThread(id int32) *m {
	mp := allm
	for mp != nil && int32(mp.id) != id {
		mp = mp.alllink
	}
	return mp
}

func gmpBlock(id int32, duration int64) uint8 {
	if mp := gmpThread(id); mp != nil && mp.lockedg != 0 {
		return gmpIsLocked
	}
	block := gmpBlockOf(id)
	for index := 0; block == nil; index++ {
		if index == len(gmpBlocks) {
			return gmpTooManyBlocked
		} else if atomic.Load(&gmpBlocks[index].state) == gmpUnused {
			block = &gmpBlocks[index]
		}
	}
	now := nanotime()
	block.m, block.until = id, now+min(duration, gmpNever-now)
	gmpReport(&gmpRecord{kind: gmpRecBlock, how: 1, p: -1, a: uint32(id), value: uint64(block.until)})
	atomic.Cas(&block.state, gmpUnused, gmpWanted)
	return gmpDone
}

func gmpUnblock(block *gmpThreadBlock) {
	gmpReport(&gmpRecord{kind: gmpRecBlock, p: -1, a: uint32(block.m)})
	atomic.Store(&block.state, gmpUnused)
	futexwakeup(&block.state, 1)
}

// gmpTendBlocks ends those that are over, and interrupts the threads that have yet to notice theirs.
// It returns when it next has something to do.
func gmpTendBlocks() int64 {
	const period = 500_000
	now, next, wanted := nanotime(), int64(gmpNever), false
	for index := range gmpBlocks {
		block := &gmpBlocks[index]
		if atomic.Load(&block.state) != gmpUnused && (block.until <= now || !gmp.on) {
			gmpUnblock(block)
		}
		if atomic.Load(&block.state) != gmpUnused {
			next = min(next, block.until)
		}
		if atomic.Load(&block.state) == gmpWanted {
			next, wanted = min(next, now+period), true
			gmpBlocksWanted.Store(1)
			if mp := gmpThread(block.m); mp != nil && mp.lockedg == 0 {
				if pp := mp.p.ptr(); pp != nil {
					preemptone(pp)
				}
			}
		}
	}
	gmpBlocksWanted.Store(gmpNumber(wanted))
	return next
}

// gmpBlocker does nothing if a thief has taken it to a thread that is not to be blocked.
func gmpBlocker() {
	mp := acquirem()
	block := gmpBlockOf(int32(mp.id))
	blocks := block != nil && atomic.Cas(&block.state, gmpWanted, gmpInKernel)
	releasem(mp)
	if blocks {
		gmpStayInKernel(&block.state)
	}
}

//go:nosplit
func gmpStayInKernel(state *uint32) {
	entersyscall()
	for atomic.Load(state) == gmpInKernel {
		futexsleep(state, gmpInKernel, -1)
	}
	exitsyscall()
}
