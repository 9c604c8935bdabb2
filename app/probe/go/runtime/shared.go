package runtime

// The memory that the program shares with gmpscope. app/probe/shared.h has the same layout, and says
// what everything in it means.

import "internal/runtime/atomic"

const (
	gmpMagic      = 0x65626f7270706d67
	gmpDescriptor = 198
	gmpRingSize   = 1 << 18
	gmpNever      = 1<<63 - 1
)

type gmpRecord struct {
	t         int64
	value     uint64
	g, where  uint32
	a, b      uint32
	m         int32
	p         int16
	kind, how uint8
}

// RecordKind.
const (
	gmpRecText = iota
	gmpRecHello
	gmpRecBegin
	gmpRecEnd
	gmpRecSpawn
	gmpRecReady
	gmpRecYield
	gmpRecMove
	gmpRecRun
	gmpRecPark
	gmpRecExit
	gmpRecSignal
	gmpRecSyscall
	gmpRecWrite
	gmpRecSearch
	gmpRecAskRoll
	gmpRecFailedRoll
	gmpRecSteal
	gmpRecAcquire
	gmpRecRelease
	gmpRecTake
	gmpRecLeaveIdle
	gmpRecSleep
	gmpRecSysmon
	gmpRecProcs
	gmpRecCollector
	gmpRecChan
	gmpRecMutex
	gmpRecBlock
	gmpRecAnswer
	gmpRecLockThread
)

// TextKind, ProgramEnd, OrderKind and OrderAnswer.
const (
	gmpTextFile, gmpTextFunc, gmpTextReason, gmpTextPause    = 0, 1, 2, 3
	gmpEndReturn, gmpEndExit, gmpEndPanic, gmpEndDeadlock    = 0, 1, 2, 3
	gmpOrderTasks, gmpOrderHogs, gmpOrderProcs               = 1, 2, 3
	gmpOrderCollect, gmpOrderBlock, gmpOrderUnblock          = 4, 5, 6
	gmpDone, gmpNoSafePoint, gmpIsLocked, gmpTooManyBlocked  = 0, 1, 2, 3
	gmpToBack, gmpToFront                                    = 0, 1
	gmpDiceOff, gmpDiceManual, gmpAdvantage, gmpDisadvantage = 0, 2, 1, 2
)

// From engine/event/event.h, whose numbers never change.
const (
	gmpRunnext, gmpLocal, gmpGlobal, gmpNoQueue                           = 0, 1, 2, 3
	gmpFromNet, gmpFromWorker, gmpFromDirect                              = 4, 6, 7
	gmpWaitSleep, gmpWaitNet, gmpWaitSend, gmpWaitRecv                    = 0, 1, 2, 3
	gmpWaitMutex, gmpWaitNamed, gmpWaitSelect                             = 4, 6, 7
	gmpWakerTimer, gmpWakerNet, gmpWakerChan, gmpWakerClose               = 0, 1, 2, 3
	gmpWakerUnlock, gmpWakerStarving, gmpWakerSyscall, gmpWakerOther      = 4, 5, 7, 8
	gmpBySigurg, gmpBySafePoint, gmpByRuntime                             = 0, 1, 3
	gmpSpillFull, gmpSpillRemoved, gmpSpillWorker                         = 0, 1, 2
	gmpLootHalf, gmpLootRunnext, gmpLootAll, gmpCrit, gmpFumble           = 0, 1, 2, 1, 2
	gmpForWork, gmpToSpin, gmpOnRecheck, gmpAfterPoll, gmpForLocked       = 0, 1, 3, 4, 6
	gmpReleaseIdle, gmpReleaseStopped, gmpReleaseLocked                   = 0, 3, 4
	gmpTakenBySysmon, gmpTakenByRuntime                                   = 0, 4
	gmpParked, gmpPolling, gmpResting, gmpAwaitsLocked, gmpExited         = 0, 1, 2, 5, 6
	gmpThreadUnlocked, gmpThreadLocked                                    = 0, 1
	gmpMarkBegin, gmpMarkEnd, gmpPauseBegin, gmpPauseEnd, gmpPauseStopped = 0, 1, 2, 3, 4
	gmpChanMake, gmpChanSend, gmpChanRecv, gmpChanClose                   = 0, 2, 3, 4
	gmpChanSelectSend, gmpChanSelectRecv                                  = 5, 6
)

type gmpOrder struct {
	shortest, longest int64
	target            int32
	count             uint32
	kind              atomic.Uint32
	_                 uint32
}

type gmpSheet struct {
	bonus, guard int8
	advantage, _ uint8
}

type gmpDice struct {
	cost                   int64
	random                 uint64
	thrownCount            uint32
	mode, crit, fumble, dc uint8
	sheets                 [256]gmpSheet
	thrown                 [1024]uint8
}

type gmpShared struct {
	magic uint64
	_     [56]byte

	head    atomic.Uint64
	clock   atomic.Int64
	halts   atomic.Uint32
	writing atomic.Int32
	_       [40]byte

	limit     atomic.Uint64
	until     atomic.Int64
	haltAfter atomic.Uint32
	resumes   atomic.Uint32
	calls     atomic.Uint32
	detached  atomic.Uint32
	order     gmpOrder

	dice gmpDice
	ring [gmpRingSize]gmpRecord
}
