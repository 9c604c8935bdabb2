package main

import (
	"fmt"
	"sync"
	"time"
)

// work keeps its P busy, as a sleep would not.
func work(id int, done *sync.WaitGroup) {
	defer done.Done()
	for start := time.Now(); time.Since(start) < 2*time.Millisecond; {
	}
	fmt.Println("Goroutine", id, "finished")
}

func main() {
	var done sync.WaitGroup
	for id := range 20 {
		done.Add(1)
		go work(id+1, &done)
	}
	done.Wait()
}

// After exercise 11 of Jesús Espino's workshop on the Go source code.
//
//gmp: title Real Go: twenty goroutines and a d20
//gmp: set procs 4
//gmp: set dice on
//gmp: set roll-cost 1ms
//gmp: at 0 say This is Go's own scheduler, with one house rule: to steal, a P must roll {settings.dc} or more.
//gmp: when steal 1 point P{p}
//gmp: when steal 1 say P{p} made its roll, and took {count} of P{victim}'s {had} goroutines.
//gmp: when steal 2 point none
//gmp: when steal 2 say
//gmp: when end view dice
//gmp: when end say Done in {elapsed}. Of {dice.rolls} rolls, {dice.failed} failed and {dice.stole} stole.
