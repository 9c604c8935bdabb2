package runtime

// Where goroutines go. A record is written just before a goroutine enters a queue, and when it
// starts to run. Taking it out of a queue has none, so between two places it counts as in the first.

import "unsafe"

// gmpG is part of every g. Only the thread that has the goroutine in hand writes to it.
type gmpG struct {
	mutex      uintptr // the one that it is locking for the user's code, or 0
	id         uint32  // its goid once it has been reported; a g is used again for other goroutines
	state      uint8
	preemption uint8 // while it gives way: 0 if it chose to, or else 1 + its Preemption
}

const (
	gmpQueued = iota
	gmpRunning
	gmpWaiting
	gmpInSyscall
)

// gmpAddSpawn reports a goroutine for the first time. The caller holds the lock.
func gmpAddSpawn(gp *g, queue uint8, p int16) {
	gp.gmp = gmpG{id: uint32(gp.goid)}
	gmpAdd(&gmpRecord{kind: gmpRecSpawn, how: queue, p: p, g: gp.gmp.id, a: gmpFunc(gp),
		value: gp.parentGoid})
}

// gmpAddArrival reports that a goroutine is about to enter a queue. The caller holds the lock.
func gmpAddArrival(gp *g, queue uint8, p int16, end uint32) {
	if gp.gmp.id != uint32(gp.goid) {
		gmpAddSpawn(gp, queue, p)
		return
	}
	record := gmpRecord{kind: gmpRecReady, how: queue, p: p, g: gp.gmp.id}
	switch gp.gmp.state {
	case gmpQueued:
		record.kind, record.a, record.b = gmpRecMove, uint32(getg().m.gmp.spill), end
	case gmpRunning:
		record.kind, record.a = gmpRecYield, uint32(gp.gmp.preemption)
		record.where = gmpWhere(gp, gmpLibrary)
	case gmpWaiting:
		record.b = gmpOwnG()
		record.a, record.value = gmpWaker(gp)
	case gmpInSyscall:
		record.a = gmpWakerSyscall
	}
	gp.gmp.state, gp.gmp.preemption = gmpQueued, 0
	gmpAdd(&record)
}

func gmpPut(pp *p, gp *g, next bool) {
	if !gmp.on {
		return
	}
	queue := uint8(gmpLocal)
	if next {
		queue = gmpRunnext
	}
	gmpLock()
	gmpAddArrival(gp, queue, int16(pp.id), gmpToBack)
	gmpUnlock()
}

// gmpPutBatch is called when the ring's slots up to `tail` are filled, but not yet published.
func gmpPutBatch(pp *p, tail uint32) {
	if !gmp.on {
		return
	}
	gmpLock()
	for at := pp.runqtail; at != tail; at++ {
		gmpAddArrival(pp.runq[at%uint32(len(pp.runq))].ptr(), gmpLocal, int16(pp.id), gmpToBack)
	}
	gmpUnlock()
}

func gmpPutGlobal(gp *g, end uint32) {
	if gmp.on {
		gmpLock()
		gmpAddArrival(gp, gmpGlobal, gmpOwnP(), end)
		gmpUnlock()
	}
}

func gmpPutGlobalBatch(batch *gQueue) {
	const mostAtOnce = 257 // a whole ring and its runnext
	for gp := batch.head.ptr(); gp != nil && gmp.on; {
		gmpLock()
		for count := 0; gp != nil && count < mostAtOnce; count++ {
			gmpAddArrival(gp, gmpGlobal, gmpOwnP(), gmpToBack)
			if gp == batch.tail.ptr() {
				gp = nil
			} else {
				gp = gp.schedlink.ptr()
			}
		}
		gmpUnlock()
	}
}

// gmpSetAside is for GODEBUG=gcstoptheworld, which holds goroutines back for the global queue.
func gmpSetAside(gp *g) {
	getg().m.gmp.spill = gmpSpillWorker
	gmpPutGlobal(gp, gmpToBack)
	sched.disable.runnable.pushBack(gp)
}

// gmpRun also gives the length of the P's queue, against which gmpscope checks its own.
func gmpRun(gp *g, inheritTime bool) {
	if !gmp.on {
		return
	}
	pp := getg().m.p.ptr()
	record := gmpRecord{kind: gmpRecRun, how: gmpFromDirect, p: int16(pp.id), g: uint32(gp.goid),
		a: pp.schedtick + gmpNumber(!inheritTime), value: uint64(getg().m.lockedExt)}
	if gp.waitreason == waitReasonIOWait {
		record.how = gmpFromNet
	} else if gp.waitreason == waitReasonGCWorkerIdle {
		record.how = gmpFromWorker
	}
	gmpLock()
	if gp.gmp.id != record.g { // a coroutine, or a thread of C that calls into Go
		gmpAddSpawn(gp, gmpNoQueue, record.p)
	}
	gp.gmp.state = gmpRunning
	record.b = pp.runqtail - pp.runqhead + gmpNumber(pp.runnext != 0)
	gmpAdd(&record)
	gmpUnlock()
}

func gmpSwitch(to *gobuf) {
	gmpRun(to.g.ptr(), true)
	gogo(to)
}

func gmpPark(gp *g, reason waitReason) {
	if !gmp.on {
		return
	}
	record := gmpRecord{kind: gmpRecPark, how: gmpWaitNamed, p: gmpOwnP(), g: gp.gmp.id,
		where: gmpWhere(gp, gmpLibrary), a: uint32(reason), b: gmpNumber(reason == waitReasonCoroutine)}
	switch reason {
	case waitReasonSleep:
		record.how, record.value = gmpWaitSleep, uint64(gp.sleepWhen)
	case waitReasonIOWait:
		record.how = gmpWaitNet
	case waitReasonSyncMutexLock, waitReasonSyncRWMutexLock, waitReasonSyncRWMutexRLock:
		if gp.gmp.mutex != 0 {
			record.how, record.value = gmpWaitMutex, uint64(gp.gmp.mutex)
		}
	case waitReasonChanSend, waitReasonChanReceive, waitReasonSelect:
		gmpParkOnChannels(gp, &record)
		return
	}
	gmpLock()
	gp.gmp.state = gmpWaiting
	gmpAdd(&record)
	gmpUnlock()
}

// gmpWaker says what is ending a goroutine's wait, and through which channel if any.
func gmpWaker(gp *g) (waker uint32, channel uint64) {
	switch gp.waitreason {
	case waitReasonSleep:
		return gmpWakerTimer, 0
	case waitReasonIOWait:
		if getg().m.curg == nil {
			return gmpWakerNet, 0
		}
	case waitReasonSyncMutexLock, waitReasonSyncRWMutexLock, waitReasonSyncRWMutexRLock:
		if gp.gmp.mutex != 0 && gp.waitreason == waitReasonSyncMutexLock && gmpStarves(gp.gmp.mutex) {
			return gmpWakerStarving, 0
		} else if gp.gmp.mutex != 0 {
			return gmpWakerUnlock, 0
		}
	case waitReasonChanSend, waitReasonChanReceive, waitReasonSelect:
		return gmpChannelWaker((*sudog)(gp.param))
	}
	return gmpWakerOther, 0
}

// gmpStarves reads a sync.Mutex's state, which is also the first word of an RWMutex.
func gmpStarves(mutex uintptr) bool {
	const starving = 4
	return **(**int32)(unsafe.Pointer(&mutex))&starving != 0
}

// gmpGiveWay notes why a goroutine is leaving its P. It does not return if it was only interrupted so
// that this P could carry out an order.
func gmpGiveWay(gp *g, preempted bool) {
	if !gmp.on || !preempted {
		return
	}
	pp := gp.m.p.ptr()
	switch {
	case sched.gcwaiting.Load() || pp.runSafePointFn != 0 || gmpWantsThread(pp):
		gp.gmp.preemption = 1 + gmpByRuntime
	case gmpObey(pp):
		gp.preempt, pp.preempt = false, false
		gp.stackguard0 = gp.stack.lo + stackGuard
		gogo(&gp.sched)
	case gmpMemory().order.kind.Load() >= gmpOrderProcs || !pp.gmpSliceIsOver():
		gp.gmp.preemption = 1 + gmpByRuntime
	case gp.asyncSafePoint:
		gp.gmp.preemption = 1 + gmpBySigurg
	default:
		gp.gmp.preemption = 1 + gmpBySafePoint
	}
}

// gmpSliceIsOver is whether sysmon has cause to preempt the P.
func (pp *p) gmpSliceIsOver() bool {
	return pp.sysmontick.schedtick == pp.schedtick &&
		pp.sysmontick.schedwhen+forcePreemptNS <= nanotime()
}

func gmpExit(gp *g) {
	gmpReport(&gmpRecord{kind: gmpRecExit, p: gmpOwnP(), g: gp.gmp.id, b: gmpNumber(gp.lockedm == 0)})
}

// gmpPreempt reports sysmon's request, but not its repeats.
func gmpPreempt(pp *p) bool {
	if mp := pp.m.ptr(); mp != nil {
		if gp := mp.curg; gp != nil && gp.gmp.state == gmpRunning && !gp.preempt {
			record := gmpRecord{kind: gmpRecSignal, how: gmpBySigurg, p: int16(pp.id),
				value: uint64(nanotime() - pp.sysmontick.schedwhen)}
			if debug.asyncpreemptoff != 0 {
				record.how = gmpBySafePoint
			}
			gmpReport(&record)
		}
	}
	return preemptone(pp)
}
