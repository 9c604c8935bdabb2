package runtime

// Orders from gmpscope. The controller is a thread that has no P, like sysmon. It halts a program
// that writes no record in time, and it finds a P for each order, since only a thread with a P can
// start a goroutine.

import (
	"internal/goversion"
	"internal/runtime/atomic"
	"unsafe"
)

// The state of an order that needs a P, and when the controller gives up on it.
var (
	gmpOffer    atomic.Uint32
	gmpOfferEnd atomic.Int64
)

const (
	gmpNoOffer = iota
	gmpOffered
	gmpTaken
	gmpResizing
)

func gmpStartController() {
	if gmp.on {
		systemstack(func() { newm(gmpControl, nil, -1) })
	}
}

//go:nowritebarrierrec
func gmpControl() {
	lock(&sched.lock)
	sched.nmsys++ // so that a deadlock is still found
	checkdead()
	unlock(&sched.lock)
	for s := gmpMemory(); ; {
		gmpAwaitResume()
		calls := s.calls.Load()
		if kind := s.order.kind.Load(); kind != 0 && gmp.on {
			gmpServe(&s.order, kind)
			continue
		}
		next := gmpTendBlocks()
		if gmp.on && (nanotime() >= s.until.Load() || s.detached.Load() != 0) {
			gmpLock()
			if gmp.on && (nanotime() >= s.until.Load() || s.detached.Load() != 0) {
				gmpHalt()
			}
			gmpUnlock()
			continue
		}
		if gmp.on {
			next = min(next, s.until.Load())
		}
		var timeout timespec
		timeout.setNsec(max(min(next-nanotime(), 3600e9), 0))
		gmpFutex(&s.calls, gmpFutexWait, calls, &timeout)
	}
}

func gmpIsForThread(kind uint32) bool { return kind == gmpOrderBlock || kind == gmpOrderUnblock }

// gmpAnswer is called by whoever has finished with the order, so that the program halts at once.
func gmpAnswer(how uint8, first uint32) {
	gmpMemory().order.kind.Store(0)
	gmpOffer.Store(gmpNoOffer)
	gmpReport(&gmpRecord{kind: gmpRecAnswer, how: how, p: -1, g: first})
}

// gmpMakeOffer is called at the end of a halt, when orders come. A goroutine that the halt holds is
// interrupted before it goes on.
func gmpMakeOffer(now int64) {
	const patience = 25e6 // more than sysmon needs to take a P from a syscall
	order := &gmpMemory().order
	if kind := order.kind.Load(); kind != 0 && !gmpIsForThread(kind) && gmpOffer.Load() == gmpNoOffer {
		gmpOfferEnd.Store(now + patience)
		gmpOffer.Store(gmpOffered)
		gmpInterrupt(order.target)
	}
}

// gmpInterrupt preempts the goroutine on the P with that id, or on every P for -1.
func gmpInterrupt(id int32) {
	for mp := allm; mp != nil; mp = mp.alllink {
		if pp := mp.p.ptr(); pp != nil && (id < 0 || pp.id == id) {
			if gp := mp.curg; mp == getg().m && gp != nil { // which preemptone would pass over
				gp.preempt, gp.stackguard0 = true, stackPreempt
			}
			preemptone(pp)
		}
	}
}

func gmpServe(order *gmpOrder, kind uint32) {
	switch {
	case kind == gmpOrderBlock:
		gmpAnswer(gmpBlock(order.target, order.longest), 0)
	case kind == gmpOrderUnblock:
		if block := gmpBlockOf(order.target); block != nil {
			gmpUnblock(block)
		}
		gmpAnswer(gmpDone, 0)
	case nanotime() < gmpOfferEnd.Load():
		if gmpOffer.Load() == gmpOffered {
			gmpSummon(order.target)
		}
		usleep(20)
	case gmpOffer.CompareAndSwap(gmpOffered, gmpTaken):
		gmpAnswer(gmpNoSafePoint, 0)
	case gmpOffer.CompareAndSwap(gmpResizing, gmpTaken): // a goroutine holds up the stopping of the world
		gmpAnswer(gmpDone, 0)
	default:
		usleep(20)
	}
}

// gmpSummon brings a P into the scheduler: the one with that id, or any for -1.
func gmpSummon(id int32) {
	var idle *p
	var others puintptr
	lock(&sched.lock)
	for idle == nil && !sched.gcwaiting.Load() && sched.pidle != 0 {
		if pp, _ := pidleget(0); id < 0 || pp.id == id {
			idle = pp
		} else {
			pp.link = others
			others.set(pp)
		}
	}
	for others != 0 {
		pp := others.ptr()
		others = pp.link
		pidleput(pp, 0)
	}
	if idle == nil {
		gmpInterrupt(id)
	}
	if sched.sysmonwait.Load() { // or nothing would preempt the new goroutines until the next timer
		sched.sysmonwait.Store(false)
		notewakeup(&sched.sysmonnote)
	}
	unlock(&sched.lock)
	if idle != nil {
		startm(idle, false, false)
	}
}

func gmpNewG(body func()) *g {
	return newproc1(*(**funcval)(unsafe.Pointer(&body)), getg(), 0, false, waitReasonZero)
}

// What the latest orders asked for, since their goroutines can have no arguments.
var (
	gmpWork        [gmpOrderHogs + 1]struct{ shortest, longest int64 }
	gmpWantedProcs int
)

func gmpIsOfferedTo(pp *p) bool {
	order := &gmpMemory().order
	return gmpOffer.Load() == gmpOffered && (order.target < 0 || order.target == pp.id)
}

// gmpObey starts a burst, if one is on offer to the caller's P.
//
//go:yeswritebarrierrec
func gmpObey(pp *p) bool {
	order := &gmpMemory().order
	if !gmpIsOfferedTo(pp) || order.kind.Load() > gmpOrderHogs ||
		!gmpOffer.CompareAndSwap(gmpOffered, gmpTaken) {
		return false
	}
	kind, body := order.kind.Load(), gmpTask
	if kind == gmpOrderHogs {
		body = gmpHog
	}
	gmpWork[kind].shortest, gmpWork[kind].longest = order.shortest, order.longest
	var first uint32
	for index := range order.count {
		gp := gmpNewG(body)
		if index == 0 {
			first = uint32(gp.goid)
		}
		if order.target >= 0 {
			runqput(pp, gp, false)
		} else {
			lock(&sched.lock)
			globrunqput(gp)
			unlock(&sched.lock)
		}
	}
	gmpAnswer(gmpDone, first)
	wakep()
	return true
}

// gmpObeyThenGet is on every thread's way through findRunnable.
func gmpObeyThenGet(pp *p) (*g, bool) {
	if gmpOffer.Load() == gmpOffered || gmpBlocksWanted.Load() != 0 {
		gmpObeyAll(pp)
	}
	return runqget(pp)
}

//go:yeswritebarrierrec
func gmpObeyAll(pp *p) {
	if order := &gmpMemory().order; !gmpObey(pp) && order.kind.Load() == gmpOrderProcs &&
		gmpOffer.CompareAndSwap(gmpOffered, gmpResizing) {
		gmpWantedProcs = int(order.count)
		runqput(pp, gmpNewG(gmpSetProcs), true)
	} else if order.kind.Load() == gmpOrderCollect && gmpOffer.CompareAndSwap(gmpOffered, gmpTaken) {
		runqput(pp, gmpNewG(GC), true)
		gmpAnswer(gmpDone, 0)
	} else if gmpWantsThread(pp) {
		runqput(pp, gmpNewG(gmpBlocker), true)
	}
}

func gmpSetProcs() {
	GOMAXPROCS(gmpWantedProcs)
	if gmpOffer.CompareAndSwap(gmpResizing, gmpTaken) {
		systemstack(func() { gmpAnswer(gmpDone, 0) })
	}
}

func gmpWorkTime(kind int) int64 {
	work := gmpWork[kind]
	return work.shortest + cheaprand64()%(work.longest-work.shortest+1)
}

// gmpNowAtSafePoint has a frame that is large enough to need a check of the stack.
func gmpNowAtSafePoint() int64 {
	var frame [256]byte
	return gmpNow() + int64(frame[cheaprand()%uint32(len(frame))])
}

func gmpTask() { goversion.GmpBurn(gmpNowAtSafePoint, gmpWorkTime(gmpOrderTasks)) }
func gmpHog()  { goversion.GmpBurn(gmpNow, gmpWorkTime(gmpOrderHogs)) }
