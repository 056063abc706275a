package storage

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go"
	"golang.org/x/sync/errgroup"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/internal/awsauth"
	"github.com/pgweir/pgweir/connectors/internal/stall"
)

var errUnreachable = errors.New("the server cannot be reached")

// bucket is an S3 bucket.
type bucket struct {
	client *s3.Client
	name   *string
	cache  *cache
}

func newS3(name string, options catalog.Options, cacheBytes int64, patience time.Duration) (*bucket, error) {
	o := s3.Options{
		// Not every S3-compatible server knows the newer checksums.
		RequestChecksumCalculation: aws.RequestChecksumCalculationWhenRequired,
		ResponseChecksumValidation: aws.ResponseChecksumValidationWhenRequired,
		HTTPClient: awshttp.NewBuildableClient().WithDialerOptions(func(d *net.Dialer) { d.Timeout = 5 * time.Second }).
			WithTransportOptions(func(t *http.Transport) { t.DialContext = stall.Impatient(t.DialContext, patience) }),
	}
	var err error
	if o.Credentials, o.Region, err = awsauth.Credentials(options); err != nil {
		return nil, err
	}
	if endpoint := options["endpoint_url"]; endpoint != "" {
		o.BaseEndpoint, o.UsePathStyle = &endpoint, true
	}
	return &bucket{client: s3.New(o), name: &name, cache: &cache{limit: cacheBytes}}, nil
}

func (b *bucket) close() { b.cache.empty() }

func keyOf(name string) *string { return new(name[1:]) }

func prefixOf(name string) string { return strings.TrimPrefix(name[1:]+"/", "/") }

// translate turns the SDK's errors into those of package fs.
func translate(err error) error {
	answer, answered := errors.AsType[smithy.APIError](err)
	if !answered {
		if cause, ok := errors.AsType[net.Error](err); ok {
			return fmt.Errorf("%w: %v", errUnreachable, cause)
		} else if errors.Is(err, io.ErrUnexpectedEOF) {
			return fmt.Errorf("%w: %v", errUnreachable, io.ErrUnexpectedEOF)
		}
		return err
	}
	switch code := answer.ErrorCode(); code {
	case "NoSuchKey", "NotFound":
		return fs.ErrNotExist
	case "PreconditionFailed", "ConditionalRequestConflict":
		return fs.ErrExist
	case "AccessDenied", "Forbidden", "InvalidAccessKeyId", "SignatureDoesNotMatch", "ExpiredToken":
		return fmt.Errorf("%w (%s)", fs.ErrPermission, code)
	default:
		return fmt.Errorf("%s: %s", code, answer.ErrorMessage())
	}
}

func (b *bucket) download(ctx context.Context, name string, to io.Writer) error {
	object, err := b.client.GetObject(ctx, &s3.GetObjectInput{Bucket: b.name, Key: keyOf(name)})
	if err != nil {
		return translate(err)
	}
	defer object.Body.Close()
	_, err = io.Copy(to, object.Body)
	if _, local := errors.AsType[*fs.PathError](err); err != nil && !local {
		return fmt.Errorf("%w: %v", errUnreachable, err)
	}
	return err
}

func (b *bucket) read(ctx context.Context, name string) ([]byte, error) {
	var data bytes.Buffer
	err := b.download(ctx, name, &data)
	return data.Bytes(), err
}

func (b *bucket) open(ctx context.Context, name, version string) (File, error) {
	return b.cache.open(name+"\x00"+version, func(to io.Writer) error { return b.download(ctx, name, to) })
}

func (b *bucket) list(ctx context.Context, name, after string) ([]Entry, error) {
	request := &s3.ListObjectsV2Input{Prefix: new(prefixOf(name)), Delimiter: new("/")}
	if after != "" {
		request.StartAfter = new(*request.Prefix + after)
	}
	return b.entries(ctx, request)
}

func (b *bucket) holds(ctx context.Context, name, prefix string) (bool, error) {
	page, err := b.client.ListObjectsV2(ctx, &s3.ListObjectsV2Input{Bucket: b.name, Prefix: new(prefixOf(name) + prefix), MaxKeys: new(int32(1))})
	return err == nil && len(page.Contents) > 0, translate(err)
}

func (b *bucket) walk(ctx context.Context, name string) ([]Entry, error) {
	entries, err := b.entries(ctx, &s3.ListObjectsV2Input{Prefix: new(prefixOf(name))})
	return slices.DeleteFunc(entries, func(e Entry) bool { return strings.HasSuffix(e.Name, "/") }), err
}

func (b *bucket) entries(ctx context.Context, request *s3.ListObjectsV2Input) (entries []Entry, _ error) {
	request.Bucket = b.name
	for pages := s3.NewListObjectsV2Paginator(b.client, request); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, translate(err)
		}
		for _, folder := range page.CommonPrefixes {
			entries = append(entries, Entry{Name: strings.TrimSuffix(strings.TrimPrefix(aws.ToString(folder.Prefix), *request.Prefix), "/"), Folder: true})
		}
		for _, object := range page.Contents {
			entries = append(entries, Entry{
				Name: strings.TrimPrefix(aws.ToString(object.Key), *request.Prefix), Size: aws.ToInt64(object.Size),
				Modified: aws.ToTime(object.LastModified), Version: aws.ToString(object.ETag),
			})
		}
	}
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	return slices.DeleteFunc(entries, func(e Entry) bool { return e.Name == "" }), nil
}

func (b *bucket) put(ctx context.Context, name string, data []byte, replace bool) error {
	request := &s3.PutObjectInput{Bucket: b.name, Key: keyOf(name), Body: bytes.NewReader(data)}
	if !replace {
		request.IfNoneMatch = new("*")
	}
	_, err := b.client.PutObject(ctx, request)
	return translate(err)
}

func (b *bucket) create(ctx context.Context, name string) (upload, error) {
	spool, err := namelessFile()
	return s3Upload{spool, ctx, b, name}, err
}

// s3Upload spools a file, since S3 needs its length first.
type s3Upload struct {
	*os.File
	ctx    context.Context
	bucket *bucket
	name   string
}

func (u s3Upload) Finish() error {
	defer u.Close()
	_, err := u.Seek(0, io.SeekStart)
	if err == nil {
		_, err = u.bucket.client.PutObject(u.ctx, &s3.PutObjectInput{Bucket: u.bucket.name, Key: keyOf(u.name), Body: u.File})
	}
	return translate(err)
}

func (u s3Upload) Abort() { _ = u.Close() }

// folderMarker keeps an empty folder listed.
const folderMarker = "/.keep"

func (b *bucket) makeFolder(ctx context.Context, name string) error {
	return b.put(ctx, name+folderMarker, nil, true)
}

func (b *bucket) remove(ctx context.Context, name string) error {
	_, err := b.client.DeleteObject(ctx, &s3.DeleteObjectInput{Bucket: b.name, Key: keyOf(name)})
	if err = translate(err); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func (*bucket) removeFolder(context.Context, string) error { return nil }

func (b *bucket) removeAll(ctx context.Context, name string) error {
	entries, err := b.entries(ctx, &s3.ListObjectsV2Input{Prefix: new(prefixOf(name))})
	if err != nil {
		return err
	}
	var requests errgroup.Group
	requests.SetLimit(8)
	for _, entry := range entries {
		requests.Go(func() error { return b.remove(ctx, name+"/"+entry.Name) })
	}
	if err := requests.Wait(); err != nil {
		return err
	}
	return b.remove(ctx, name+"/") // some tools mark a folder so
}
