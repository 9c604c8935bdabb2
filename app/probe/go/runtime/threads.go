package runtime

// Threads and their Ps, syscalls, and the collector.

// gmpM is part of every m, and only its own thread uses it.
type gmpM struct {
	search    gmpSearchState
	acquiring uint8 // why it will next take a P: an AcquireReason
	spill     uint8 // why it is moving a local queue to the global one: a SpillReason
}

func gmpAcquire(pp *p) {
	mp := getg().m
	record := gmpRecord{kind: gmpRecAcquire, how: mp.gmp.acquiring, p: int16(pp.id)}
	if mp.lockedg != 0 {
		record.how = gmpForLocked
	} else if mp.spinning {
		record.how = gmpToSpin
	}
	gmpReport(&record)
	acquirep(pp)
}

func gmpRelease(why uint8) *p {
	getg().m.gmp.acquiring = gmpOnRecheck
	gmpReport(&gmpRecord{kind: gmpRecRelease, how: why, p: gmpOwnP()})
	return releasep()
}

//go:nosplit
func gmpThreadParks() {
	if !gmp.on {
		return
	}
	systemstack(func() {
		record := gmpRecord{kind: gmpRecSleep, how: gmpParked, p: -1, value: gmpNever}
		if getg().m.lockedg != 0 {
			record.how = gmpAwaitsLocked
		}
		getg().m.gmp.acquiring = gmpForWork
		gmpReport(&record)
	})
}

func gmpThreadEnds() {
	gmpReport(&gmpRecord{kind: gmpRecSleep, how: gmpExited, p: -1, value: gmpNever})
}

// gmpLockThread reports the outermost of nested calls, which finds the thread's count at `depth`.
//
//go:nosplit
func gmpLockThread(depth uint32, how uint8) {
	if gmp.on && getg().m.lockedExt == depth {
		systemstack(func() {
			gmpReport(&gmpRecord{kind: gmpRecLockThread, how: how, p: gmpOwnP(), g: gmpOwnG(),
				where: gmpWhere(getg().m.curg, gmpLibrary)})
		})
	}
}

//go:nosplit
func gmpEnterSyscall() {
	if gmp.on {
		systemstack(gmpReportSyscall)
	}
}

func gmpReportSyscall() {
	gp := getg().m.curg
	gp.gmp.state = gmpInSyscall
	gmpReport(&gmpRecord{kind: gmpRecSyscall, p: gmpOwnP(), g: gp.gmp.id,
		where: gmpWhere(gp, gmpLibrary)})
}

// gmpExitSyscall does nothing for a goroutine that had to wait for a P, and has been run since.
//
//go:nosplit
func gmpExitSyscall() {
	if gp := getg(); gmp.on && (gp.gmp.state != gmpRunning || gp.gmp.id != uint32(gp.goid)) {
		systemstack(func() { gmpRun(getg().m.curg, true) })
	}
}

// gmpTake says who took a P from a thread in a syscall. A later record shows where the P went.
func gmpTake(by uint8, pp *p) {
	gmpReport(&gmpRecord{kind: gmpRecTake, how: by, p: int16(pp.id)})
	handoffp(pp)
}

func gmpLeaveIdle(pp *p, now int64) int64 {
	gmpReport(&gmpRecord{kind: gmpRecLeaveIdle, p: int16(pp.id)})
	return pidleput(pp, now)
}

func gmpCollector(step uint8, reason stwReason) {
	gmpReport(&gmpRecord{kind: gmpRecCollector, how: step, p: gmpOwnP(), g: gmpOwnG(),
		a: uint32(reason)})
}

//go:nosplit
func gmpPhase(phase uint32) {
	systemstack(func() {
		if phase == _GCmark {
			gmpCollector(gmpMarkBegin, 0)
		} else if phase == _GCmarktermination {
			gmpCollector(gmpMarkEnd, 0)
		}
	})
}

// gmpResize ends every pause. No other thread can take a P until it has returned.
func gmpResize(procs int32) *p {
	if procs != gomaxprocs {
		getg().m.gmp.spill = gmpSpillRemoved
		gmpReport(&gmpRecord{kind: gmpRecProcs, p: gmpOwnP(), a: uint32(procs)})
	}
	runnable := procresize(procs)
	gmpCollector(gmpPauseEnd, 0)
	return runnable
}
