package runtime

// Stealing, and the d20 in front of it. A thief holds the lock from its look until its record, so
// that no other record about its victim comes between.

import "unsafe"

// gmpSearchState is part of every m.
type gmpSearchState struct {
	pass            uint8
	failed, fumbled bool  // a roll of this search
	unlucky         uint8 // searches in a row that had a failed roll and stole nothing
}

// gmpSearch rests after many unlucky searches, so that a die that never passes cannot flood the ring.
func gmpSearch() {
	const searchesBeforeRest, longestRest = 32, 10e6
	search := &getg().m.gmp.search
	*search = gmpSearchState{unlucky: search.unlucky}
	if search.unlucky >= searchesBeforeRest {
		end := nanotime() + min(int64(1e6)<<(search.unlucky-searchesBeforeRest), longestRest)
		search.unlucky = min(search.unlucky, searchesBeforeRest+4)
		gmpReport(&gmpRecord{kind: gmpRecSleep, how: gmpResting, p: gmpOwnP(), value: uint64(end)})
		gmpDawdle(end)
	}
	gmpReport(&gmpRecord{kind: gmpRecSearch, p: gmpOwnP()})
}

func gmpSearched() {
	if search := &getg().m.gmp.search; search.failed {
		search.unlucky++
	} else {
		search.unlucky = 0
	}
}

// gmpDawdle keeps the caller's P idle until a time, or until the runtime or an order needs it.
func gmpDawdle(end int64) {
	const oversleep, longestNap = 60_000, 200_000
	pp := getg().m.p.ptr()
	for left := gmpTimeLeft(end); left > 0; left = gmpTimeLeft(end) {
		if sched.gcwaiting.Load() || pp.runSafePointFn != 0 || gmpIsOfferedTo(pp) {
			return
		} else if left > 2*oversleep {
			usleep(uint32(min(left-oversleep, longestNap) / 1000))
		} else {
			osyield()
		}
	}
}

func gmpNextPass() uint32 {
	getg().m.gmp.search.pass++
	return cheaprand()
}

// gmpRandom is SplitMix64. The caller holds the lock.
func gmpRandom(bound uint64) uint64 {
	state := &gmpMemory().dice.random
	*state += 0x9e3779b97f4a7c15
	mixed := (*state ^ *state>>30) * 0xbf58476d1ce4e5b9
	mixed = (mixed ^ mixed>>27) * 0x94d049bb133111eb
	return (mixed ^ mixed>>31) % bound
}

func gmpSheetOf(pp *p) *gmpSheet { return &gmpMemory().dice.sheets[uint8(pp.id)] }

// gmpThrow gets one face, or two under advantage; or none, if the dice are off. People's own throws go
// first, and with manual dice the program halts until they have made those that matter. Before
// the user's code has begun there are no dice, since no one could be asked.
func gmpThrow(thief, victim *p) (faces [2]uint32) {
	dice := &gmpMemory().dice
	for dice.mode != gmpDiceOff && gmp.on && gmpBegun {
		count := 1 + gmpNumber(gmpSheetOf(thief).advantage != 0)
		matters := dice.mode != gmpDiceManual || !runqempty(victim)
		if dice.mode == gmpDiceManual && matters && dice.thrownCount < count {
			gmpAdd(&gmpRecord{kind: gmpRecAskRoll, p: int16(thief.id), a: uint32(victim.id),
				b: count - dice.thrownCount})
			gmpHalt()
			continue
		}
		for index := range count {
			if matters && dice.thrownCount > 0 {
				faces[index] = uint32(dice.thrown[0])
				dice.thrownCount--
				copy(dice.thrown[:], dice.thrown[1:])
			} else {
				faces[index] = 1 + uint32(gmpRandom(20))
			}
		}
		break
	}
	return faces
}

// gmpRoll returns the roll as roll_pack has it, or 0 if there is none. The caller holds the lock.
func gmpRoll(thief, victim *p) (roll uint32, passed bool) {
	faces := gmpThrow(thief, victim)
	if faces[0] == 0 {
		return 0, true
	}
	dice := &gmpMemory().dice
	sheet, dc := gmpSheetOf(thief), int8(dice.dc)+gmpSheetOf(victim).guard
	face, dropped := faces[0], faces[1]
	if dropped != 0 && (dropped > face) == (sheet.advantage == gmpAdvantage) {
		face, dropped = dropped, face
	}
	roll = face | dropped<<8 | uint32(uint8(dc))<<16 | uint32(sheet.bonus)<<26
	if dice.crit != 0 && face == 20 {
		return roll | gmpCrit<<24, true
	} else if dice.fumble != 0 && face == 1 {
		return roll | gmpFumble<<24, false
	}
	return roll, int8(face)+sheet.bonus >= dc
}

func gmpSteal(thief, victim *p, runnextToo bool) *g {
	if !gmp.on {
		return runqsteal(thief, victim, runnextToo)
	}
	search, dice := &getg().m.gmp.search, &gmpMemory().dice
	if search.fumbled {
		return nil
	}
	if dice.mode != gmpDiceOff {
		gmpDawdle(nanotime() + dice.cost)
	}
	gmpLock()
	roll, passed := gmpRoll(thief, victim)
	record := gmpRecord{kind: gmpRecFailedRoll, p: int16(thief.id), a: uint32(victim.id),
		value: uint64(search.pass)<<32 | uint64(roll)}
	var stolen *g
	if passed {
		stolen = gmpGrab(thief, victim, runnextToo, &record)
	} else {
		gmpAdd(&record)
	}
	gmpUnlock()
	search.failed = (search.failed || !passed) && stolen == nil
	if search.fumbled = roll>>24&3 == gmpFumble; search.fumbled {
		gmpDawdle(nanotime() + dice.cost)
	}
	return stolen
}

// gmpGrab lets Go steal, and reads what it took from the thief's own ring. After a critical roll, Go
// takes half of what is left until nothing is.
func gmpGrab(thief, victim *p, runnextToo bool, record *gmpRecord) *g {
	start, next, had := thief.runqtail, victim.runnext.ptr(), victim.runqtail-victim.runqhead
	last := runqsteal(thief, victim, runnextToo)
	record.kind, record.how = gmpRecSteal, gmpLootHalf
	if last == nil {
		gmpAdd(record)
		return nil
	}
	if had == 0 && last == next {
		record.how = gmpLootRunnext
	} else if uint32(record.value)>>24&3 == gmpCrit {
		record.how = gmpLootAll
		last = gmpGrabRest(thief, victim, last)
	}

	var ids [len(thief.runq) + 1]uint32
	count := thief.runqtail - start
	for index := range count {
		ids[index] = thief.runq[(start+index)%uint32(len(thief.runq))].ptr().gmp.id
	}
	ids[count] = last.gmp.id
	count++
	record.b, record.g = count, max(had, count)
	gmpAdd(record)
	gmpAddBytes(unsafe.Slice((*byte)(unsafe.Pointer(&ids)), 4*count))
	return last
}

func gmpGrabRest(thief, victim *p, last *g) *g {
	size := uint32(len(thief.runq))
	for left := victim.runqtail - victim.runqhead; left > 0; left = victim.runqtail - victim.runqhead {
		if thief.runqtail-thief.runqhead+1+left > size {
			break
		}
		thief.runq[thief.runqtail%size].set(last)
		thief.runqtail++
		more := runqsteal(thief, victim, false)
		if more == nil { // the owner was quicker
			thief.runqtail--
			break
		}
		last = more
	}
	return last
}

// gmpSleepUnlocked is a thief's wait for the owner to run the goroutine in its runnext. During Go's
// start-up it keeps the lock, or an attempt that had no roll could end after the user's code has begun.
func gmpSleepUnlocked(micros uint32) {
	if gmp.owner.Load() != gmpSelf() || !gmpBegun {
		usleep(micros)
		return
	}
	gmpUnlock()
	usleep(micros)
	gmpLock()
}
