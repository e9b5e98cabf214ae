// Package xsd validates XML with xmllint.
package xsd

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// RequireAlpineBits fails unless the document is valid in both versions of
// AlpineBits, whose public schemas are in the folder ALPINEBITS_SCHEMAS.
func RequireAlpineBits(t testing.TB, document string) {
	t.Helper()
	folder := os.Getenv("ALPINEBITS_SCHEMAS")
	require.NotEmpty(t, folder, "set ALPINEBITS_SCHEMAS to the folder of alpinebits-2022-10.xsd and alpinebits-2024-10.xsd")
	for _, version := range []string{"2022-10", "2024-10"} {
		xmllint := exec.CommandContext(t.Context(), "xmllint", "--nonet", "--noout", "--schema", filepath.Join(folder, "alpinebits-"+version+".xsd"), "-")
		xmllint.Stdin = strings.NewReader(document)
		output, err := xmllint.CombinedOutput()
		require.NoError(t, err, "%s: %s", version, output)
	}
}
