package app

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const (
	defaultListen       = "127.0.0.1:5433"
	defaultDataDir      = "gateway-data"
	secretKeyVariable   = "PGWEIR_SECRET_KEY"
	defaultMemoryLimit  = 4 << 30
	defaultDrainTimeout = 5 * time.Second
	// minMemoryLimit catches a size that was meant in another unit.
	minMemoryLimit = 16 << 20
)

// options are what the command line says.
type options struct {
	listen, dataDir, configFile    string
	tlsCert, tlsKey, secretKeyFile string
	trust, requireTLS              bool
	memoryLimit                    int64
	http, auditLog                 string
	drainTimeout                   time.Duration
	log                            logOptions
}

func defaultOptions() *options {
	return &options{listen: defaultListen, dataDir: defaultDataDir, memoryLimit: defaultMemoryLimit, drainTimeout: defaultDrainTimeout}
}

// addTo gives a command some of the flags or, if none is named, all.
func (o *options) addTo(command *cobra.Command, names ...string) {
	command.Flags().SortFlags = false
	o.flags().VisitAll(func(flag *pflag.Flag) {
		if len(names) == 0 || slices.Contains(names, flag.Name) {
			command.Flags().AddFlag(flag)
		}
	})
	for name, words := range map[string][]string{"auth": {"scram", "trust"}, "log-level": {"debug", "info", "warn", "error"}, "log-format": {"text", "json"}} {
		_ = command.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)) // it may lack the flag
	}
}

func (o *options) flags() *pflag.FlagSet {
	flags := &pflag.FlagSet{}
	flags.StringVar(&o.listen, "listen", o.listen, "`address` to listen on; port 0 picks a free one")
	flags.StringVar(&o.dataDir, "data-dir", o.dataDir, "`folder` of the gateway's state")
	flags.StringVar(&o.configFile, "config", "", "configuration `file` (default "+defaultConfigFile+", if there is one)")
	flags.Func("auth", "`method` of login: scram, or trust for no password on a loopback address (default scram)", func(method string) error {
		if o.trust = method == "trust"; !o.trust && method != "scram" {
			return errors.New("it must be scram or trust")
		}
		return nil
	})
	flags.StringVar(&o.tlsCert, "tls-cert", "", "PEM `file` of the certificate chain, which turns on TLS")
	flags.StringVar(&o.tlsKey, "tls-key", "", "PEM `file` of the certificate's private key")
	flags.BoolVar(&o.requireTLS, "tls-required", false, "refuse clients that do not use TLS")
	flags.StringVar(&o.secretKeyFile, "secret-key-file", "", "`file` of the key that seals passwords, unless "+secretKeyVariable+" has it (default in the data folder)")
	flags.Func("memory-limit", "`size` of the local engine's memory, over all queries (default 4GB)", func(size string) (err error) {
		o.memoryLimit, err = parseSize(size)
		return err
	})
	flags.StringVar(&o.http, "http", "", "`address` for /healthz, /readyz and /metrics (default none)")
	flags.StringVar(&o.auditLog, "audit-log", "", "`file` that gets a line for each statement (default none)")
	flags.Func("drain-timeout", "`time` that open transactions get to finish at SIGTERM (default 5s)", func(text string) (err error) {
		if o.drainTimeout, err = time.ParseDuration(text); err != nil || o.drainTimeout < 0 {
			return errors.New("it must be a time such as 30s or 2m")
		}
		return nil
	})
	o.log.addFlags(flags)
	return flags
}

// parseSize reads a size such as 512MB or 1.5GB. As in PostgreSQL, the units are powers of 1024.
func parseSize(text string) (int64, error) {
	text = strings.Replace(strings.ToUpper(text), "IB", "B", 1)
	for unit, bytes := range map[string]float64{"KB": 1 << 10, "MB": 1 << 20, "GB": 1 << 30, "TB": 1 << 40} {
		digits, ok := strings.CutSuffix(text, unit)
		n, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
		if ok && err == nil && n*bytes >= minMemoryLimit && n*bytes < math.MaxInt64 {
			return int64(n * bytes), nil
		}
	}
	return 0, errors.New("it must be a size of at least 16MB, such as 512MB or 4GB")
}
