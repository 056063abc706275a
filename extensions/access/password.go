package access

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"strconv"
	"strings"

	"github.com/xdg-go/scram"

	"github.com/pgweir/pgweir/extensions"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// PostgreSQL's own SCRAM parameters. The server shows the same for a user that does not exist.
const (
	mechanism  = "SCRAM-SHA-256"
	iterations = 4096
	saltLength = 16
)

// verifierOf returns what is stored for a password. One that the client has hashed, as psql's \password does, stays as it is.
func verifierOf(password string) (string, error) {
	if hash, ok := strings.CutPrefix(password, "md5"); ok && len(hash) == 32 && strings.Trim(hash, "0123456789abcdef") == "" {
		return "", sqlerr.Unsupported("a password hashed with MD5")
	} else if password == "" || readVerifier(password) != nil {
		return password, nil
	}
	client, err := scram.SHA256.NewClient("", password, "")
	if err != nil { // clients take such a password as it is
		if client, err = scram.SHA256.NewClientUnprepped("", password, ""); err != nil {
			return "", err
		}
	}
	salt, encode := make([]byte, saltLength), base64.StdEncoding.EncodeToString
	rand.Read(salt)
	keys, err := client.GetStoredCredentialsWithError(scram.KeyFactors{Salt: string(salt), Iters: iterations})
	return fmt.Sprintf("%s$%d:%s$%s:%s", mechanism, iterations, encode(salt), encode(keys.StoredKey), encode(keys.ServerKey)), err
}

// readVerifier returns nil for text that is none.
func readVerifier(text string) *extensions.Verifier {
	parts := strings.FieldsFunc(text, func(r rune) bool { return r == '$' || r == ':' })
	if len(parts) != 5 || parts[0] != mechanism {
		return nil
	}
	var decoded [3][]byte
	count, err := strconv.Atoi(parts[1])
	for i := 0; i < len(decoded) && err == nil; i++ {
		decoded[i], err = base64.StdEncoding.DecodeString(parts[2+i])
	}
	if err != nil || count < 1 || len(decoded[1]) != sha256.Size || len(decoded[2]) != sha256.Size {
		return nil
	}
	return &extensions.Verifier{Iterations: count, Salt: decoded[0], StoredKey: decoded[1], ServerKey: decoded[2]}
}
