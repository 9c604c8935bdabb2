package main

import (
	"fmt"
	"sync"
	"time"
)

const seats = 5

var forks [seats]sync.Mutex

func dine(seat int, done *sync.WaitGroup) {
	defer done.Done()
	left, right := seat, (seat+1)%seats
	forks[left].Lock()
	time.Sleep(20 * time.Millisecond)
	forks[right].Lock()
	fmt.Println("Philosopher", seat, "eats")
	forks[right].Unlock()
	forks[left].Unlock()
}

func main() {
	var done sync.WaitGroup
	for seat := range seats {
		done.Add(1)
		go dine(seat, &done)
	}
	done.Wait()
}

//gmp: title Real Go: philosophers who deadlock
//gmp: set procs 2
//gmp: at 0 view source
//gmp: at 0 say Five philosophers each take the fork on their left, think, and reach for the one on their right.
//gmp: at 10ms ask All five now think, with one fork each. Who eats first?
//gmp: at 11ms say
