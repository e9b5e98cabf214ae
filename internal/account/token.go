package account

import (
	"crypto/rand"
	"crypto/sha256"
)

// Token is a secret of 128 bits that a browser or a link holds. We store only its hash.
type Token string

func newToken() Token { return Token(rand.Text()) }

func (t Token) hash() []byte {
	sum := sha256.Sum256([]byte(t))
	return sum[:]
}
