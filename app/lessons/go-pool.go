package main

import (
	"fmt"
	"sync"
	"time"
)

func worker(jobs <-chan int, results chan<- int, done *sync.WaitGroup) {
	defer done.Done()
	for job := range jobs {
		for start := time.Now(); time.Since(start) < 3*time.Millisecond; {
		}
		results <- job * job
	}
}

func main() {
	jobs := make(chan int, 4)
	results := make(chan int, 12)
	var done sync.WaitGroup
	for range 3 {
		done.Add(1)
		go worker(jobs, results, &done)
	}
	for job := range 12 {
		jobs <- job + 1
	}
	close(jobs)
	done.Wait()
	close(results)
	sum := 0
	for result := range results {
		sum += result
	}
	fmt.Println("The squares add up to", sum)
}

//gmp: title Real Go: a pool of workers
//gmp: set procs 2
//gmp: set speed 1/200
//gmp: at 0 say Three workers share twelve jobs on two Ps. The channel of jobs has room for four.
//gmp: when park 1 where chan=jobs view source
//gmp: when park 1 where chan=jobs say A goroutine that cannot send or receive parks, and its P runs another.
//gmp: when end say Done in {elapsed}. Three workers, but only two Ps: at most two jobs ran at once.
