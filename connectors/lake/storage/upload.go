package storage

import (
	"context"
	"io"
)

// Upload is a file that is being written. A crash may leave a part of it.
type Upload struct {
	file upload
	ctx  context.Context
	path Path
}

// upload is a backend's part of an Upload.
type upload interface {
	io.Writer
	Finish() error
	Abort()
}

// Create starts a large file under a name that nobody else uses.
func (p Path) Create(ctx context.Context) (*Upload, error) {
	file, err := p.store.create(ctx, p.name)
	if err != nil {
		return nil, p.failure(ctx, "create", err)
	}
	return &Upload{file, ctx, p}, nil
}

// Write appends to the file.
func (u *Upload) Write(data []byte) (int, error) {
	n, err := u.file.Write(data)
	return n, u.path.failure(u.ctx, "write", err)
}

// Finish makes the file durable. After a failure, Abort is still due.
func (u *Upload) Finish() error { return u.path.failure(u.ctx, "write", u.file.Finish()) }

// Abort removes the file.
func (u *Upload) Abort() { u.file.Abort() }
