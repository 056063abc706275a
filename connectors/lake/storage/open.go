package storage

import (
	"cmp"
	"net/url"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/internal/lakepath"
	"github.com/pgweir/pgweir/connectors/internal/option"
	"github.com/pgweir/pgweir/connectors/internal/stall"
)

// Options returns the catalog options that Open reads.
func Options() []catalog.OptionSpec {
	return []catalog.OptionSpec{
		{Key: "url", Required: true}, {Key: "endpoint_url"}, {Key: "region"}, {Key: "access_key_id"},
		{Key: "secret_access_key", Secret: true}, {Key: "session_token", Secret: true}, {Key: "credentials"}, {Key: "cache_mb"}, {Key: stall.Option},
	}
}

// Disk returns the root of the local file system.
func Disk() Path { return Path{&store{backend: disk{}, origin: "file://", root: "/"}, "/"} }

// Open returns the root that a catalog's options name. It contacts nothing.
func Open(catalogName string, options catalog.Options) (Path, error) {
	invalid := func(key, problem string) (Path, error) { return Path{}, option.Invalid(catalogName, key, problem) }
	origin, root := lakepath.Split(options["url"])
	if decoded, err := url.PathUnescape(root); err == nil {
		root = decoded
	}
	root = path.Clean(root)
	bucket, inS3 := strings.CutPrefix(origin, "s3://")
	if origin == "file://" || origin == "" && path.IsAbs(root) {
		return Path{&store{disk{}, "file://", root, catalogName}, root}, nil
	} else if !inS3 || bucket == "" || strings.ContainsAny(bucket, "@:") {
		return invalid("url", "it must be file:///folder or s3://bucket/folder")
	}
	if text := options["endpoint_url"]; text != "" {
		if endpoint, err := url.Parse(text); err != nil || endpoint.Host == "" || endpoint.Scheme != "http" && endpoint.Scheme != "https" {
			return invalid("endpoint_url", "it must be http://host:port or https://host:port")
		}
	}
	hasKey := options["access_key_id"] != ""
	if hasKey != (options["secret_access_key"] != "") {
		return invalid("access_key_id", "it and SECRET_ACCESS_KEY go together")
	}
	if source := options["credentials"]; source != "" && (hasKey || !strings.EqualFold(source, "environment")) {
		return invalid("credentials", "it must be 'environment', and stands in place of ACCESS_KEY_ID")
	}
	megabytes, err := strconv.ParseUint(cmp.Or(options["cache_mb"], "2048"), 10, 32)
	if err != nil {
		return invalid("cache_mb", "it must be a number of megabytes")
	}
	seconds, err := strconv.ParseUint(cmp.Or(options[stall.Option], strconv.Itoa(stall.DefaultSeconds)), 10, 20)
	if err != nil {
		return invalid(stall.Option, "it must be a number of seconds")
	}
	backend, err := newS3(bucket, options, int64(megabytes)<<20, time.Duration(seconds)*time.Second)
	if err != nil {
		return invalid("credentials", err.Error())
	}
	return Path{&store{backend, origin, root, catalogName}, root}, nil
}
