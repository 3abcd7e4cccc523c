package relay

import "syscall"

// These stand in for os, strings and strconv.

func variable(name, fallback string) string {
	if value, _ := syscall.Getenv(name); value != "" {
		return value
	}
	return fallback
}

func decimal(number int64) string {
	if number < 10 {
		return string(rune('0' + number))
	}
	return decimal(number/10) + decimal(number%10)
}

// cut returns what is before and after the first NUL.
func cut(line string) (word, rest string) {
	for at := range len(line) {
		if line[at] == 0 {
			return line[:at], line[at+1:]
		}
	}
	return line, ""
}

// readAll returns "" if it fails.
func readAll(path string) (text string) {
	file, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return ""
	}
	defer syscall.Close(file)
	for buffer := make([]byte, 4096); ; {
		size, err := syscall.Read(file, buffer)
		if err != nil {
			return ""
		} else if size == 0 {
			return text
		}
		text += string(buffer[:size])
	}
}

func read(file, size int) ([]byte, error) {
	data := make([]byte, size)
	for done := 0; done < size; {
		switch got, err := syscall.Read(file, data[done:]); {
		case err == syscall.EINTR:
		case err != nil:
			return nil, err
		case got == 0:
			return nil, syscall.EPIPE
		default:
			done += got
		}
	}
	return data, nil
}

func write(file int, data []byte) error {
	for len(data) > 0 {
		switch done, err := syscall.Write(file, data); err {
		case nil:
			data = data[done:]
		case syscall.EINTR, syscall.EAGAIN: // the caller's pipe may not block
			_ = syscall.Nanosleep(&syscall.Timespec{Nsec: 200_000}, nil)
		default:
			return err
		}
	}
	return nil
}
