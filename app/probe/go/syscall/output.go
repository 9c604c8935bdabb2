package syscall

// These two are in the runtime.

func gmpBeforeWrite()
func gmpAfterWrite(fd, written int)

func gmpWrite(fd int, bytes []byte) (int, error) {
	if fd != 1 && fd != 2 {
		return write(fd, bytes)
	}
	gmpBeforeWrite()
	written, err := write(fd, bytes)
	gmpAfterWrite(fd, written)
	return written, err
}
