package sqlerr

import (
	"errors"
	"syscall"
)

// FileError gives a failure to read or write a file its SQLSTATE. what completes "could not".
func FileError(what string, err error) error {
	if err == nil {
		return nil
	}
	code := IOError
	switch {
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT), errors.Is(err, syscall.EFBIG):
		code = DiskFull
	case errors.Is(err, syscall.ENOENT):
		code = UndefinedFile
	}
	return New(code, "could not %s: %v", what, err)
}
