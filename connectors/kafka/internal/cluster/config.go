package cluster

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"net"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/IBM/sarama"
	"github.com/xdg-go/scram"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/internal/option"
)

// Options returns the catalog options that New reads.
func Options() []catalog.OptionSpec {
	return []catalog.OptionSpec{
		{Key: "url", Required: true}, {Key: "user"}, {Key: "password", Secret: true}, {Key: "sasl_mechanism"},
		{Key: "tls"}, {Key: "tls_ca_file"}, {Key: "tls_cert_file"}, {Key: "tls_key_file"}, {Key: "transactional_id"}, {Key: "timeout"},
	}
}

// New checks a catalog's options. It contacts nothing.
func New(name string, options catalog.Options) (*Cluster, error) {
	c := &Cluster{name: name, transactionalID: options["transactional_id"], connecting: make(chan struct{}, 1)}
	rest, secure := strings.CutPrefix(options["url"], "kafka+ssl://")
	rest = strings.TrimSuffix(strings.TrimPrefix(rest, "kafka://"), "/")
	if at := strings.LastIndexByte(rest, '@'); at >= 0 {
		parsed, err := url.Parse("kafka://" + rest[:at] + "@host")
		if err != nil || parsed.User == nil {
			return nil, option.Invalid(name, "url", "its user and password must be percent-encoded")
		}
		c.user, rest = parsed.User.Username(), rest[at+1:]
		c.password, _ = parsed.User.Password()
	}
	for address := range strings.SplitSeq(rest, ",") {
		if address = strings.TrimSpace(address); !strings.Contains(address, ":") {
			address += ":9092"
		}
		host, port, err := net.SplitHostPort(address)
		if _, bad := strconv.ParseUint(port, 10, 16); err != nil || bad != nil || host == "" || strings.ContainsAny(host, "/?") {
			return nil, option.Invalid(name, "url", "it must be kafka://host:port[,host:port]")
		}
		c.brokers = append(c.brokers, address)
	}
	c.user, c.password = cmp.Or(options["user"], c.user), cmp.Or(options["password"], c.password)
	c.mechanism = strings.ToUpper(cmp.Or(options["sasl_mechanism"], sarama.SASLTypePlaintext))
	if c.mechanism != sarama.SASLTypePlaintext && scramHash(c.mechanism) == nil {
		return nil, option.Invalid(name, "sasl_mechanism", "it must be PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512")
	} else if (c.user == "") != (c.password == "") || c.user == "" && options["sasl_mechanism"] != "" {
		return nil, option.Invalid(name, "user", "SASL needs both USER and PASSWORD")
	}
	seconds, err := option.Int(name, options, "timeout", 30, 1)
	if err != nil {
		return nil, err
	}
	c.timeout = time.Duration(seconds) * time.Second
	c.tls, err = readTLS(name, options, secure)
	return c, err
}

func readTLS(name string, options catalog.Options, secure bool) (*tls.Config, error) {
	authority, certificate, key := options["tls_ca_file"], options["tls_cert_file"], options["tls_key_file"]
	secure = secure || authority+certificate+key != ""
	if on, ok := catalog.ParseSwitch(cmp.Or(options["tls"], strconv.FormatBool(secure))); !ok || secure && !on {
		return nil, option.Invalid(name, "tls", "it must be true or false, and true where other options ask for TLS")
	} else if !on {
		return nil, nil
	}
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	var err error
	if config.RootCAs, err = ReadAuthorities(name, options, "tls_ca_file"); err != nil {
		return nil, err
	}
	if certificate+key != "" {
		pair, err := tls.LoadX509KeyPair(certificate, cmp.Or(key, certificate))
		if err != nil {
			return nil, option.Invalid(name, "tls_cert_file", err.Error())
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config, nil
}

// ReadAuthorities returns the certificates in the file that an option names, or nil for the system's.
func ReadAuthorities(name string, options catalog.Options, key string) (*x509.CertPool, error) {
	if options[key] == "" {
		return nil, nil
	}
	pool := x509.NewCertPool()
	if pem, err := os.ReadFile(options[key]); err != nil {
		return nil, option.Invalid(name, key, err.Error())
	} else if !pool.AppendCertsFromPEM(pem) {
		return nil, option.Invalid(name, key, "the file holds no certificate in PEM form")
	}
	return pool, nil
}

func (c *Cluster) config() *sarama.Config {
	config := sarama.NewConfig()
	config.ClientID, config.Version = "pgweir", sarama.V2_8_0_0 // older brokers negotiate it down
	config.Net.DialTimeout, config.Net.ReadTimeout, config.Net.WriteTimeout = min(c.timeout, 5*time.Second), c.timeout, c.timeout
	config.Net.TLS.Enable, config.Net.TLS.Config = c.tls != nil, c.tls
	// A mistyped name must not make a topic.
	config.Metadata.AllowAutoTopicCreation, config.Metadata.Full = false, false
	config.Metadata.Retry.Max, config.Metadata.Retry.Backoff = 1, 50*time.Millisecond
	sasl := &config.Net.SASL
	sasl.Enable, sasl.Mechanism, sasl.User, sasl.Password = c.user != "", sarama.SASLMechanism(c.mechanism), c.user, c.password
	sasl.SCRAMClientGeneratorFunc = func() sarama.SCRAMClient { return &scramClient{hash: scramHash(c.mechanism)} }
	return config
}

func scramHash(mechanism string) scram.HashGeneratorFcn {
	return map[string]scram.HashGeneratorFcn{sarama.SASLTypeSCRAMSHA256: scram.SHA256, sarama.SASLTypeSCRAMSHA512: scram.SHA512}[mechanism]
}

type scramClient struct {
	hash scram.HashGeneratorFcn
	*scram.ClientConversation
}

// Begin leaves out SASLprep, as Kafka does. Its errors would quote the password, too.
func (s *scramClient) Begin(user, password, authorizationID string) error {
	client, err := s.hash.NewClientUnprepped(user, password, authorizationID)
	if err == nil {
		s.ClientConversation = client.NewConversation()
	}
	return err
}
