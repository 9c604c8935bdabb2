package main

import "fmt"

func count(out chan<- int) {
	for number := 2; ; number++ {
		out <- number
	}
}

func strike(prime int, in <-chan int, out chan<- int) {
	for number := range in {
		if number%prime != 0 {
			out <- number
		}
	}
}

func main() {
	numbers := make(chan int)
	go count(numbers)
	for range 10 {
		prime := <-numbers
		fmt.Println(prime)
		rest := make(chan int)
		go strike(prime, numbers, rest)
		numbers = rest
	}
}

//gmp: title Real Go: a prime sieve
//gmp: set procs 1
//gmp: set speed 1/10000
//gmp: at 0 say Each prime adds a goroutine to a chain, which strikes out its multiples.
//gmp: when output 3 say A sender wakes its receiver into runnext, so a number runs down the chain on one P.
//gmp: when output 6 view source
//gmp: when end say Ten primes in {elapsed}. When main returns, the chain is cut off wherever it stands.
