package harness

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	mathrand "math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/s3"
)

// The keys of the S3 server.
const (
	S3Key    = "testkey"
	S3Secret = "testsecret"
)

// S3 is a SeaweedFS server.
type S3 struct {
	Endpoint string
	Client   *s3.Client
	// ports has the number that each flag was given.
	ports map[string]int
}

var sharedS3 = sync.OnceValues(launchS3)

// SharedS3 returns the one server of a suite.
func SharedS3(tb testing.TB) *S3 {
	tb.Helper()
	server, err := sharedS3()
	Must(tb, err)
	return server
}

// NewBucket makes a bucket, and returns its name.
func (s *S3) NewBucket(tb testing.TB) string {
	tb.Helper()
	name := "b" + strings.ToLower(rand.Text())
	_, err := s.Client.CreateBucket(context.Background(), &s3.CreateBucketInput{Bucket: &name})
	Must(tb, err)
	return name
}

// Connection returns the options of CREATE CATALOG for a URL on the server.
func (s *S3) Connection(url string) string {
	return "URL = '" + url + "', " + s.Keys()
}

// IcebergREST returns the address of the server's Iceberg REST catalog. It loses simultaneous commits.
func (s *S3) IcebergREST(tb testing.TB) string {
	tb.Helper()
	bin, err := Install("seaweedfs")
	Must(tb, err)
	address := func(part string) string {
		return fmt.Sprintf("-%s=127.0.0.1:%d.%d", part, s.ports[part+".port"], s.ports[part+".port.grpc"])
	}
	shell := Command(filepath.Join(bin, "weed"), "shell", address("master"), address("filer"))
	shell.Env = append(shell.Env, "TMPDIR="+tb.TempDir())
	shell.Stdin = strings.NewReader("s3tables.bucket -create -name warehouse -account admin\n")
	ExitCode(tb, shell) // the bucket may be there already
	return fmt.Sprint("http://127.0.0.1:", s.ports["s3.port.iceberg"])
}

// Keys returns the options of CREATE CATALOG that reach the server.
func (s *S3) Keys() string {
	return fmt.Sprintf("ENDPOINT_URL = '%s', ACCESS_KEY_ID = '%s', SECRET_ACCESS_KEY = '%s'", s.Endpoint, S3Key, S3Secret)
}

func launchS3() (*S3, error) {
	bin, err := Install("seaweedfs")
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "pgweir-s3")
	if err != nil {
		return nil, err
	}
	atExit(func() { _ = os.RemoveAll(dir) })
	identities := fmt.Sprintf(`{"identities":[{"name":"test","credentials":[{"accessKey":%q,"secretKey":%q}],"actions":["Admin","Read","Write","List"]}]}`, S3Key, S3Secret)
	if err := os.WriteFile(filepath.Join(dir, "s3.json"), []byte(identities), 0o600); err != nil {
		return nil, err
	}
	args := []string{
		"server", "-dir=" + dir, "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false", "-master.peers=none", "-filer", "-s3",
		"-s3.config=s3.json", "-master.volumeSizeLimitMB=64", "-volume.max=400", "-volume.preStopSeconds=0",
	}
	port, ports := 0, map[string]int{}
	for _, flag := range []string{"s3.port.iceberg", "master.port", "master.port.grpc", "volume.port", "volume.port.grpc", "filer.port", "filer.port.grpc", "s3.port.grpc", "s3.port"} {
		port = portAfter(port)
		ports[flag] = port
		args = append(args, fmt.Sprint("-", flag, "=", port))
	}
	command := Command(filepath.Join(bin, "weed"), args...)
	command.Dir, command.Env = dir, append(command.Env, "TMPDIR="+dir) // for its logs
	process, err := StartProcess(command, syscall.SIGKILL)
	if err != nil {
		return nil, err
	}
	atExit(func() {
		_ = process.Stop(syscall.SIGKILL)
		for _, port := range ports { // whatever TMPDIR says, it puts a socket for each in /tmp
			sockets, _ := filepath.Glob(fmt.Sprintf("/tmp/seaweedfs-*-%d.sock", port))
			for _, socket := range sockets {
				_ = os.Remove(socket)
			}
		}
	})
	server := &S3{Endpoint: fmt.Sprint("http://127.0.0.1:", port), ports: ports}
	server.Client = s3.New(s3.Options{
		Region: "us-east-1", BaseEndpoint: &server.Endpoint, UsePathStyle: true, RetryMaxAttempts: 1,
		Credentials: credentials.NewStaticCredentialsProvider(S3Key, S3Secret, ""),
	})
	await(func() bool {
		_, err = server.Client.ListBuckets(context.Background(), &s3.ListBucketsInput{})
		return err == nil || process.Exited()
	})
	if err != nil {
		return nil, errors.Join(err, errors.New(process.Log()))
	}
	return server, nil
}

// portAfter returns a free port, for a server that cannot pick its own. It lies below those that the system gives
// to outgoing connections, which could take it first. The search starts anywhere if last is 0.
func portAfter(last int) int {
	if last == 0 {
		last = 20000 + mathrand.N(10000)
	}
	for port := last + 1; ; port++ {
		if listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port)); err == nil && listener.Close() == nil {
			return port
		}
	}
}
