package backup

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestThePasswordStaysOutOfTheArguments(t *testing.T) {
	t.Parallel()
	for given, want := range map[string]string{
		"postgres://ada:s3:c%40t@db/name":                            "postgres://ada@db/name",
		"postgresql://ada:s3cret@one:5432,two:5433/name":             "postgresql://ada@one:5432,two:5433/name",
		"postgres://db:5432/name?password=s3cret":                    "postgres://db:5432/name",
		"postgres:///name?host=/run/a%20b&password=s3cret&user=ada":  "postgres:///name?host=/run/a%20b&user=ada",
		"password=s3cret host=db":                                    "host=db",
		`host=db password = 's3 \' cret' user=ada`:                   "host=db user=ada",
		`application_name='no password=here' password=a\ b user=ada`: "application_name='no password=here' user=ada",
	} {
		assert.Equal(t, want, withoutPassword(given))
	}
}
