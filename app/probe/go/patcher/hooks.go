package main

import "path/filepath"

// Every place where the probe is called. The functions named gmp... are in ../runtime.

func hookRuntime(src string) *patch {
	p := load(filepath.Join(src, "runtime"), "chan.go", "coro.go", "mgc.go", "netpoll_epoll.go",
		"panic.go", "print.go", "proc.go", "runtime2.go", "select.go", "signal_unix.go", "time.go",
		"time_nofake.go")
	p.addField("g", "gmp gmpG")
	p.addField("m", "gmp gmpM")
	p.addField("hchan", "gmp gmpChan")
	hookRun(p)
	hookClock(p)
	hookGoroutines(p)
	hookThreads(p)
	hookCollector(p)
	hookChannels(p)
	return p
}

func hookRun(p *patch) {
	p.redirect("schedinit", "procresize", "gmpFirstResize(")
	p.around("main", "gcenable()", "gmpStartController()", "")
	p.atEntry("doInit1", "gmpBeforeInit($0)")
	p.around("main", "fn()", "gmpBegin()", "gmpEnd(gmpEndReturn)")
	p.atEntry("os_beforeExit", "gmpEnd(gmpEndExit)")
	p.atEntry("startpanic_m", "gmpEnd(gmpEndPanic)")
	p.around("checkdead", "deadlock!", "gmpEnd(gmpEndDeadlock)", "")
	p.redirect("gwrite", "writeErr", "gmpWriteErr(")
}

func hookClock(p *patch) {
	p.redirect("nanotime", "nanotime1", "gmpNow(")
	p.redirect("time_runtimeNow", "time_now", "gmpTimeNow(")
	p.atEntry("sighandler", "gmpOnSignal($0)")
	p.redirect("sysmon", "usleep", "gmpSysmonSleep(")
	p.redirect("sysmon", "notetsleep", "gmpSysmonWait(")
	p.redirect("findRunnable", "netpoll", "gmpNetpoll(")
	p.atEntry("netpollBreak", "gmpNetpollBreak()")
}

func hookGoroutines(p *patch) {
	p.atEntry("runqput", "gmpPut($0, $1, $2)")
	p.around("runqputbatch", "StoreRel(&", "gmpPutBatch($0, t)", "")
	p.atEntry("globrunqput", "gmpPutGlobal($0, gmpToBack)")
	p.atEntry("globrunqputhead", "gmpPutGlobal($0, gmpToFront)")
	p.atEntry("globrunqputbatch", "gmpPutGlobalBatch($0)")
	p.atEntry("runqputslow", "getg().m.gmp.spill = gmpSpillFull")
	p.atEntry("runqdrain", "getg().m.gmp.spill = gmpSpillWorker")
	p.redirect("schedule", "sched.disable.runnable.pushBack", "gmpSetAside(")
	p.redirect("findRunnable", "runqget", "gmpObeyThenGet(")

	p.atEntry("execute", "gmpRun($0, $1)")
	p.atEntry("park_m", "gmpPark($0, $0.waitreason)")
	p.atEntry("preemptPark", "gmpPark($0, waitReasonPreempted)")
	p.atEntry("goschedImpl", "gmpGiveWay($0, $1)")
	p.atEntry("gdestroy", "gmpExit($0)")
	p.atEntry("coroswitch_m", "if !$0.coroexit { gmpPark($0, waitReasonCoroutine) }")
	p.redirect("coroswitch_m", "gogo", "gmpSwitch(")
	p.redirect("retake", "preemptone", "gmpPreempt(")

	p.atEntry("stealWork", "gmpSearch()")
	p.around("findRunnable", "stealWork(", "", "gmpSearched()")
	p.redirect("stealWork", "cheaprand", "gmpNextPass(")
	p.redirect("stealWork", "runqsteal", "gmpSteal(")
	p.redirect("runqgrab", "usleep", "gmpSleepUnlocked(")
}

func hookThreads(p *patch) {
	p.atEntry("reentersyscall entersyscallblock", "gmpEnterSyscall()")
	p.around("exitsyscall", ".throwsplit = false", "", "gmpExitSyscall()")
	p.redirect("retake", "handoffp", "gmpTake(gmpTakenBySysmon, ")
	p.redirect("forEachPInternal", "handoffp", "gmpTake(gmpTakenByRuntime, ")
	p.redirect("handoffp", "pidleput", "gmpLeaveIdle(")

	// allocm only borrows a P, to allocate with.
	p.redirect("allocm", "acquirep", "acquirep(")
	p.redirect("allocm", "releasep", "releasep(")
	p.redirect("*", "acquirep", "gmpAcquire(")
	p.redirect("gcstopm", "releasep", "gmpRelease(gmpReleaseStopped")
	p.redirect("stoplockedm startlockedm mexit", "releasep", "gmpRelease(gmpReleaseLocked")
	p.redirect("*", "releasep", "gmpRelease(gmpReleaseIdle")
	p.atEntry("mPark", "gmpThreadParks()")
	p.around("mexit", "handoffp(", "", "gmpThreadEnds()")
	p.atEntry("LockOSThread", "gmpLockThread(0, gmpThreadLocked)")
	p.atEntry("UnlockOSThread", "gmpLockThread(1, gmpThreadUnlocked)")
}

func hookCollector(p *patch) {
	p.atEntry("setGCPhase", "gmpPhase($0)")
	p.atEntry("stopTheWorldWithSema", "gmpCollector(gmpPauseBegin, $0)")
	p.around("stopTheWorldWithSema", "worldStopped()", "gmpCollector(gmpPauseStopped, $0)", "")
	p.redirect("startTheWorldWithSema", "procresize", "gmpResize(")
}

func hookChannels(p *patch) {
	p.filterResult("makechan", "gmpMade(")
	p.around("chansend selectgo", "c.qcount++", "", "gmpChanOp(c, gmpChanSend)")
	p.around("chanrecv selectgo timerchandrain", "c.qcount--", "", "gmpChanOp(c, gmpChanRecv)")
	p.around("closechan", ".closed = 1", "", "gmpChanOp($0, gmpChanClose)")
}

func hookSync(src string) *patch {
	p := load(filepath.Join(src, "sync"), "mutex.go", "rwmutex.go")
	p.atEntry("Mutex.Lock RWMutex.Lock RWMutex.RLock", "gmpWhere := gmpLocking(gmpAddress($r))")
	p.atEnd("Mutex.Lock RWMutex.Lock", "gmpLocked(gmpWhere, gmpMutexLock)")
	p.atEnd("RWMutex.RLock", "gmpLocked(gmpWhere, gmpMutexRLock)")
	p.filterResult("Mutex.TryLock RWMutex.TryLock", "gmpTried(gmpAddress($r), gmpMutexLock, ")
	p.filterResult("RWMutex.TryRLock", "gmpTried(gmpAddress($r), gmpMutexRLock, ")
	p.atEntry("Mutex.Unlock RWMutex.Unlock", "gmpMutexOp(gmpAddress($r), gmpMutexUnlock)")
	p.atEntry("RWMutex.RUnlock", "gmpMutexOp(gmpAddress($r), gmpMutexRUnlock)")

	// The Mutex inside an RWMutex is not reported by itself.
	p.redirect("RWMutex.Lock", "rw.w.Lock", "rw.w.mu.Lock(")
	p.redirect("RWMutex.TryLock", "rw.w.TryLock", "rw.w.mu.TryLock(")
	p.redirect("RWMutex.TryLock RWMutex.Unlock", "rw.w.Unlock", "rw.w.mu.Unlock(")
	return p
}

func hookSyscall(src string) *patch {
	p := load(filepath.Join(src, "syscall"), "syscall_unix.go")
	p.redirect("Write", "write", "gmpWrite(")
	return p
}
