package main

import (
	"fmt"
	"time"
)

func fetch(delay time.Duration, answer chan<- string) {
	time.Sleep(delay)
	answer <- "an answer"
}

func ask(delay time.Duration) {
	answer := make(chan string)
	go fetch(delay, answer)
	select {
	case text := <-answer:
		fmt.Println("got", text)
	case <-time.After(30 * time.Millisecond):
		fmt.Println("timed out")
	}
}

func main() {
	ask(5 * time.Millisecond)
	ask(60 * time.Millisecond)
	time.Sleep(60 * time.Millisecond)
}

//gmp: title Real Go: a timeout with select, and its leak
//gmp: set procs 2
//gmp: at 0 view source
//gmp: at 0 say A select waits on two channels at once: the answer's, and a timer's.
//gmp: when output 1 say The first answer came in time. The second will take 60ms.
//gmp: when output 2 ask The timer won, and main has moved on. What becomes of fetch when its answer is ready?
//gmp: when end say It waits for ever to send: a leak. With make(chan string, 1), it could send and finish.
