package runtime

// The channels that the user's code makes, and the mutexes that it locks. Those inside libraries are
// not reported, and a wait for one has only Go's name for its reason.

import (
	"internal/runtime/atomic"
	_ "unsafe" // for go:linkname
)

// gmpChan is part of every hchan: where it was made and a serial number, or 0.
type gmpChan uint64

var gmpChansMade atomic.Uint32

func gmpChanRecord(c *hchan, op uint8) gmpRecord {
	return gmpRecord{kind: gmpRecChan, how: op, p: gmpOwnP(), g: gmpOwnG(), value: uint64(c.gmp),
		a: uint32(c.qcount), b: uint32(min(c.dataqsiz, 1<<32-1))}
}

func gmpMade(c *hchan) *hchan {
	if gmp.on && getg() == getg().m.curg {
		systemstack(func() {
			if where := gmpWhere(getg().m.curg, gmpHelper); where != 0 {
				c.gmp = gmpChan(where)<<32 | gmpChan(gmpChansMade.Add(1))
				record := gmpChanRecord(c, gmpChanMake)
				record.where = where
				gmpReport(&record)
			}
		})
	}
	return c
}

// gmpChanOp is called under the channel's lock.
func gmpChanOp(c *hchan, op uint8) {
	if c.gmp == 0 || !gmp.on {
		return
	}
	systemstack(func() {
		record := gmpChanRecord(c, op)
		if c.timer != nil && op == gmpChanSend {
			record.g = 0
		} else if record.g != 0 {
			record.where = gmpWhere(getg().m.curg, gmpLibrary)
		}
		gmpReport(&record)
	})
}

// gmpIsSender is for a waiter that has just joined one of its channel's two lines.
func gmpIsSender(waiter *sudog) bool {
	last := waiter
	for last.next != nil {
		last = last.next
	}
	return gmpChanOf(waiter).sendq.last == last
}

// gmpParkOnChannels is called under the locks of all the channels.
func gmpParkOnChannels(gp *g, park *gmpRecord) {
	const mostCases = 256
	for waiter := gp.waiting; waiter != nil; waiter = waiter.waitlink {
		if id := gmpChanOf(waiter).gmp; id != 0 && waiter.isSelect {
			park.how = gmpWaitSelect
		} else if id != 0 && gmpIsSender(waiter) {
			park.how, park.value = gmpWaitSend, uint64(id)
		} else if id != 0 {
			park.how, park.value = gmpWaitRecv, uint64(id)
		}
	}
	gmpLock()
	gmpAdd(park)
	cases := 0
	for waiter := gp.waiting; waiter != nil && cases < mostCases; waiter = waiter.waitlink {
		if c := gmpChanOf(waiter); c.gmp != 0 && waiter.isSelect {
			record := gmpChanRecord(c, gmpChanSelectRecv)
			if record.where = park.where; gmpIsSender(waiter) {
				record.how = gmpChanSelectSend
			}
			gmpAdd(&record)
			cases++
		}
	}
	gp.gmp.state = gmpWaiting
	gmpUnlock()
}

// gmpChannelWaker is given the waiter that a send, a receive or a close has chosen.
func gmpChannelWaker(waiter *sudog) (waker uint32, channel uint64) {
	if waiter == nil || gmpChanOf(waiter).gmp == 0 {
		return gmpWakerOther, 0
	} else if !waiter.success {
		return gmpWakerClose, uint64(gmpChanOf(waiter).gmp)
	}
	return gmpWakerChan, uint64(gmpChanOf(waiter).gmp)
}

// gmpLocking returns the line of the user's that is about to lock a mutex, or 0.
//
//go:linkname gmpLocking sync.gmpLocking
func gmpLocking(mutex uintptr) (where uint32) {
	if gmp.on {
		gp := getg()
		systemstack(func() { where = gmpWhere(gp, gmpLockCall) })
		if where != 0 {
			gp.gmp.mutex = mutex
		}
	}
	return where
}

func gmpReportMutex(mutex uintptr, where uint32, op uint8) {
	gmpReport(&gmpRecord{kind: gmpRecMutex, how: op, p: gmpOwnP(), g: gmpOwnG(), where: where,
		value: uint64(mutex), a: gmpNumber(gmpStarves(mutex))})
}

//go:linkname gmpReportLocked sync.gmpReportLocked
func gmpReportLocked(where uint32, op uint8) {
	gp := getg()
	systemstack(func() { gmpReportMutex(gp.gmp.mutex, where, op) })
	gp.gmp.mutex = 0
}

//go:linkname gmpMutexOp sync.gmpMutexOp
func gmpMutexOp(mutex uintptr, op uint8) {
	if gmp.on {
		systemstack(func() {
			if where := gmpWhere(getg().m.curg, gmpLockCall); where != 0 {
				gmpReportMutex(mutex, where, op)
			}
		})
	}
}
