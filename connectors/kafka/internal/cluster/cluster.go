// Package cluster talks to Kafka's brokers. It fetches by offsets itself, since a consumer hides the markers and gaps
// by which a scan knows that it has reached its end.
package cluster

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"slices"
	"sync/atomic"
	"time"

	"github.com/IBM/sarama"

	"github.com/pgweir/pgweir/connectors/sqlsource"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// Cluster is a catalog's brokers. It connects on first use, and is safe for concurrent use.
type Cluster struct {
	name                      string
	brokers                   []string
	user, password, mechanism string
	tls                       *tls.Config
	transactionalID           string
	timeout                   time.Duration

	// connecting is a lock, which guards client.
	connecting chan struct{}
	client     sarama.Client
	closed     atomic.Bool
}

// Close closes the connections.
func (c *Cluster) Close() error {
	c.closed.Store(true)
	c.connecting <- struct{}{}
	defer func() { <-c.connecting }()
	if c.client == nil {
		return nil
	}
	return c.client.Close()
}

func (c *Cluster) connect() (_ sarama.Client, err error) {
	c.connecting <- struct{}{}
	defer func() { <-c.connecting }()
	if c.closed.Load() {
		return nil, sarama.ErrClosedClient
	} else if c.client == nil {
		c.client, err = sarama.NewClient(c.brokers, c.config())
	}
	return c.client, err
}

// call runs work that cannot be cancelled, and stops waiting for it when ctx ends.
func call[T any](ctx context.Context, c *Cluster, work func(sarama.Client) (T, error)) (T, error) {
	var result, none T
	done := make(chan error, 1)
	go func() {
		done <- func() (err error) {
			defer sqlerr.Recover(&err, "talking to Kafka")
			client, err := c.connect()
			if err == nil {
				result, err = work(client)
			}
			return err
		}()
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return none, context.Cause(ctx)
	}
}

// errStalled is a fetch that brought nothing, although the partition has more.
var errStalled = errors.New("the broker sends no more records, although the partition has not ended")

func isAny(err error, kinds ...error) bool {
	return slices.ContainsFunc(kinds, func(kind error) bool { return errors.Is(err, kind) })
}

func isBroken(err error) bool {
	_, network := errors.AsType[net.Error](err)
	return network || isAny(err, io.EOF, io.ErrUnexpectedEOF, sarama.ErrNotConnected)
}

// passes reports whether an error is of a kind that an election or a restart causes.
func passes(err error) bool {
	return !errors.Is(err, sarama.ErrOutOfBrokers) && (isBroken(err) || isAny(err, errStalled, sarama.ErrNotLeaderForPartition,
		sarama.ErrLeaderNotAvailable, sarama.ErrReplicaNotAvailable, sarama.ErrOffsetNotAvailable, sarama.ErrRequestTimedOut,
		sarama.ErrKafkaStorageError, sarama.ErrFencedLeaderEpoch, sarama.ErrUnknownLeaderEpoch, sarama.ErrBrokerNotFound,
		sarama.ErrUnknownTopicOrPartition, sarama.ErrIncompleteResponse))
}

// persist repeats work on a topic while leaders move. Running out of time is an error, never an end.
func persist[T any](ctx context.Context, c *Cluster, topic string, work func(sarama.Client) (T, error)) (T, error) {
	deadline := time.Now().Add(c.timeout)
	for attempt := 0; ; attempt++ {
		result, err := call(ctx, c, func(client sarama.Client) (none T, _ error) {
			if attempt > 0 {
				if err := client.RefreshMetadata(topic); errors.Is(err, sarama.ErrUnknownTopicOrPartition) {
					return none, Missing(topic)
				} else if err != nil {
					return none, err
				}
			}
			return work(client)
		})
		if err == nil || ctx.Err() != nil || !passes(err) || time.Now().After(deadline) {
			return result, c.failure(ctx, err)
		}
		select {
		case <-time.After(10 * time.Millisecond << min(attempt, 6)):
		case <-ctx.Done():
		}
	}
}

// Missing is the error for a topic that a table needs.
func Missing(topic string) error {
	return sqlerr.New(sqlerr.UndefinedObject, "topic %q does not exist", topic)
}

// failure gives an error its SQLSTATE, and names the catalog.
func (c *Cluster) failure(ctx context.Context, err error) error {
	if err == nil {
		return nil
	} else if ctx.Err() != nil {
		return context.Cause(ctx)
	} else if known, ok := errors.AsType[*sqlerr.Error](err); ok {
		return known
	}
	code := sqlerr.SystemError
	switch {
	case isAny(err, sarama.ErrSASLAuthenticationFailed, sarama.ErrUnsupportedSASLMechanism, sarama.ErrIllegalSASLState):
		code = sqlerr.InvalidAuthorizationSpecification
	case isAny(err, sarama.ErrTopicAuthorizationFailed, sarama.ErrClusterAuthorizationFailed, sarama.ErrTransactionalIDAuthorizationFailed):
		code = sqlerr.InsufficientPrivilege
	case isAny(err, sarama.ErrMessageSizeTooLarge, sarama.ErrMessageSetSizeTooLarge):
		code = sqlerr.ProgramLimitExceeded
	case errors.Is(err, sarama.ErrOutOfBrokers):
		return sqlsource.Unreachable(c.name, err).WithHint("Check the address, and the options for TLS and SASL.")
	case passes(err):
		return sqlsource.Lost(c.name, err)
	}
	return sqlerr.New(code, "catalog %q: %v", c.name, err)
}

// Topics lists the topics that the user may see.
func (c *Cluster) Topics(ctx context.Context) ([]string, error) {
	topics, err := call(ctx, c, func(client sarama.Client) ([]string, error) {
		// One topic without a leader must not hide the others.
		if err := client.RefreshMetadata(); err != nil && !isAny(err, sarama.ErrLeaderNotAvailable, sarama.ErrUnknownTopicOrPartition, sarama.ErrInvalidTopic) {
			return nil, err
		}
		return client.Topics()
	})
	return topics, c.failure(ctx, err)
}

// IsTopicName reports whether Kafka allows a name.
func IsTopicName(name string) bool {
	return name != "" && name != "." && name != ".." && len(name) <= 249 && !slices.ContainsFunc([]byte(name), func(c byte) bool {
		return (c|' ')-'a' >= 26 && c-'0' >= 10 && c != '.' && c != '_' && c != '-'
	})
}

// Partitions returns how many a topic has now, which is 0 if there is no such topic.
func (c *Cluster) Partitions(ctx context.Context, topic string) (int32, error) {
	if !IsTopicName(topic) {
		return 0, nil
	}
	count, err := persist(ctx, c, topic, func(client sarama.Client) (int32, error) {
		if err := client.RefreshMetadata(topic); isAny(err, sarama.ErrUnknownTopicOrPartition, sarama.ErrInvalidTopic) {
			return 0, nil
		} else if err != nil {
			return 0, err
		}
		all, err := client.Partitions(topic)
		return int32(len(all)), err
	})
	if sqlerr.Is(err, sqlerr.UndefinedObject) {
		return 0, nil
	}
	return count, err
}

// ask sends a request to a broker. A connection that broke is closed, so that its next user opens it anew.
func ask[Q, A any](broker *sarama.Broker, send func(*sarama.Broker, Q) (A, error), request Q) (A, error) {
	answer, err := send(broker, request)
	if err != nil {
		_ = broker.Close() // it is of no more use
	}
	return answer, err
}
