// Package lakepath knows how the locations and names of a lake's files are spelled. It touches no file.
package lakepath

import (
	"path"
	"strings"
)

// Split parts a URL into its origin and its path. Anything else has no origin.
func Split(reference string) (origin, name string) {
	scheme, rest, _ := strings.Cut(reference, ":/")
	if scheme == reference || strings.ContainsAny(scheme, "/=") {
		return "", reference
	}
	host := ""
	if authority, ok := strings.CutPrefix(rest, "/"); ok {
		host, rest, _ = strings.Cut(authority, "/")
	}
	if scheme = strings.ToLower(scheme); scheme == "s3a" || scheme == "s3n" {
		scheme = "s3"
	} else if scheme == "file" && host == "localhost" {
		host = ""
	}
	return scheme + "://" + host, "/" + rest
}

// Canonical spells a location so that file:/a, file:///a and /a are the same, as are s3:// and s3a://.
func Canonical(location string) string {
	origin, name := Split(location)
	return strings.TrimPrefix(origin, "file://") + strings.TrimSuffix(path.Clean(name), "/")
}

// IsName reports whether text can be the name of one file or folder.
func IsName(text string) bool {
	return text != "" && text != "." && text != ".." && !strings.ContainsAny(text, "/\x00")
}

// IsHidden reports whether engines skip a file or folder of this name.
func IsHidden(name string) bool { return strings.HasPrefix(name, "_") || strings.HasPrefix(name, ".") }
