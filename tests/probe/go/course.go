// Small programs from a course on concurrency, and some that test the probe. The argument picks one.
package main

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"runtime/trace"
	"sync"
	"time"
)

var kept [][]byte

func produce(out chan<- int) {
	for number := range 5 {
		out <- number
		time.Sleep(2 * time.Millisecond)
	}
}

func fanIn() {
	merged := make(chan int)
	for range 3 {
		go produce(merged)
	}
	sum := 0
	for range 15 {
		sum += <-merged
	}
	fmt.Println("sum", sum)
}

func await(ctx context.Context, done *sync.WaitGroup) {
	<-ctx.Done()
	done.Done()
}

func cancelling() {
	ctx, cancel := context.WithCancel(context.Background())
	var done sync.WaitGroup
	for range 3 {
		done.Add(1)
		go await(ctx, &done)
	}
	time.Sleep(20 * time.Millisecond)
	cancel()
	done.Wait()
}

// tick has a timeout that no pause may set off, and a goroutine that no pause may get preempted.
func tick() {
	ticker := time.NewTicker(5 * time.Millisecond)
	timeout := time.After(2 * time.Second)
	for range 10 {
		select {
		case <-ticker.C:
		case <-timeout:
			fmt.Println("timed out")
			return
		}
	}
	fmt.Println("ten ticks")
}

func read(table *sync.RWMutex, done *sync.WaitGroup) {
	table.RLock()
	time.Sleep(30 * time.Millisecond)
	table.RUnlock()
	done.Done()
}

func readers() {
	var table sync.RWMutex
	var done sync.WaitGroup
	for range 3 {
		done.Add(1)
		go read(&table, &done)
	}
	time.Sleep(10 * time.Millisecond)
	table.Lock()
	table.Unlock()
	done.Wait()
}

func litter() {
	for turn := range 3000 {
		kept = append(kept[:turn%100], make([]byte, 10_000))
	}
}

func lockThread() {
	ping, pong := make(chan int), make(chan int)
	go func() {
		runtime.LockOSThread()
		for number := range ping {
			pong <- number
		}
	}()
	for number := range 5 {
		ping <- number
		<-pong
	}
}

func crowd() {
	var done sync.WaitGroup
	for range 2 * runtime.GOMAXPROCS(0) {
		done.Add(1)
		go func() {
			for start := time.Now(); time.Since(start) < 15*time.Millisecond; {
			}
			done.Done()
		}()
	}
	done.Wait()
}

// order prints in which order goroutines ran, past a full queue and a few fair ticks.
func order() {
	var ran []int
	var done sync.WaitGroup
	relay := make(chan int)
	time.Sleep(5 * time.Millisecond) // the runtime's own goroutines get out of the way
	for id := range 200 {
		done.Add(1)
		go func() {
			if id%50 == 0 {
				relay <- id
			} else if id%50 == 25 {
				<-relay
			}
			ran = append(ran, id)
			done.Done()
		}()
	}
	done.Wait()
	fmt.Println(ran[:100])
	fmt.Println(ran[100:])
}

func traced() {
	file, _ := os.Create("trace.out")
	trace.Start(file)
	fanIn()
	trace.Stop()
}

func main() {
	programs := map[string]func(){
		"fan-in": fanIn, "context": cancelling, "ticker": tick, "rwmutex": readers, "gc": litter,
		"lockthread": lockThread, "crowd": crowd, "order": order, "traced": traced,
		"idle":  func() { fmt.Println("up"); time.Sleep(time.Hour) },
		"exit":  func() { fmt.Fprintln(os.Stderr, "giving up"); os.Exit(7) },
		"panic": func() { close(chan int(nil)) },
	}
	programs[os.Args[1]]()
}
