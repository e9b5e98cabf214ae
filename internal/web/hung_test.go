package web_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hotelierkit/enquiries/internal/app"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/testkit"
	"github.com/hotelierkit/enquiries/internal/testkit/dbtest"
	"github.com/hotelierkit/enquiries/internal/web/edge"
)

const away = "We cannot reach our database just now."

func (w walk) noteForm(note string) testkit.Form {
	return w.desk.FormOn(w.desk.Get("/hotels/lagoon/enquiries/"+w.enquiry), w.enquiry).With("note", note)
}

func TestWithTheDatabaseHungEveryPageAndProgramGetsAnError(t *testing.T) {
	t.Parallel()
	var relay *dbtest.Relay
	w := newWalk(t, func(c *app.Config) {
		database, err := pgconn.ParseConfig(c.DatabaseURL)
		require.NoError(t, err)
		relay = dbtest.NewRelay(t, c.DatabaseURL)
		c.DatabaseURL = fmt.Sprintf("postgres://postgres@127.0.0.1:%d/%s?sslmode=disable", relay.Port, database.Database)
	})
	lagoon, err := w.kit.App.Hotels.BySlug(t.Context(), "lagoon")
	require.NoError(t, err)
	program := w.kit.Program(lagoon)
	w.kit.Exec(`UPDATE users SET language = 'de' WHERE id = ?`, w.desk.User.ID)
	form := w.noteForm("Wants the garden room")

	relay.Silence()

	var asking sync.WaitGroup
	for _, route := range w.kit.App.Routes.Table() {
		asking.Go(func() {
			switch {
			case route.Access != edge.AccessPublic:
				page := w.visit(w.owner, route, "lagoon")
				assert.Equal(t, http.StatusServiceUnavailable, page.Status, route)
				assert.Contains(t, page.Text(), away, route)
			case strings.HasPrefix(route.Path, "/api/hotels/") && route.Method != http.MethodOptions:
				page := w.visit(w.kit.Stranger(), route, "lagoon", "Authorization", "Bearer "+program.Key, "Accept", "application/json")
				assert.Contains(t, page.Body, `"code":"unavailable"`, route)
			default:
				w.visit(w.kit.Stranger(), route, "lagoon") // which must come back
			}
		})
	}
	asking.Go(func() { assert.Contains(t, program.AlpineBits("OTA_Ping:Handshaking", "").Body, "ERROR:"+away) })
	page := w.desk.Press(form)
	asking.Wait()

	assert.Contains(t, page.Text(), "Unsere Datenbank ist gerade nicht erreichbar.", "the language is hers, and not the browser's")
	assert.Contains(t, page.Text(), "Wants the garden room")
}

func TestAPressThatWaitsForALockInVainCanBeSentAgain(t *testing.T) {
	t.Parallel()
	w := newWalk(t)
	form := w.noteForm("Wants the garden room")

	var page testkit.Page
	require.NoError(t, w.kit.App.DB.AcrossHotels(t.Context(), "test", func(tx postgres.UnscopedTx) error {
		err := tx.Exec("LOCK enquiries").Error
		page = w.desk.Press(form)
		return err
	}))

	require.Contains(t, page.Text(), away)
	require.Equal(t, http.StatusSeeOther, w.desk.Press(w.desk.FormOn(page, w.enquiry)).Status)
	require.Equal(t, 1, w.kit.Count("enquiry_events WHERE note = 'Wants the garden room'"))
}

func TestAPressThatTheDatabaseIsWorkingOnRunsToItsEnd(t *testing.T) {
	t.Parallel()
	w := newWalk(t)
	form := w.noteForm("Wants the garden room")
	w.kit.Exec(`CREATE FUNCTION crawl() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN PERFORM pg_sleep(9); RETURN NEW; END $$`)
	w.kit.Exec(`CREATE TRIGGER slow BEFORE INSERT ON enquiry_events FOR EACH ROW WHEN (NEW.note <> '') EXECUTE FUNCTION crawl()`)

	require.Equal(t, http.StatusSeeOther, w.desk.Press(form).Status)
	require.Equal(t, 1, w.kit.Count("enquiry_events WHERE note <> ''"))
}

func TestAPressWhoseCommitHungIsNotRunAgain(t *testing.T) {
	t.Parallel()
	w := newWalk(t)
	form := w.noteForm("Wants the garden room")
	w.kit.Exec(`CREATE FUNCTION hang() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NEW; END $$`)
	w.kit.Exec(`CREATE CONSTRAINT TRIGGER hung AFTER INSERT ON enquiry_events INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION hang()`)

	require.NoError(t, w.kit.App.DB.AcrossHotels(t.Context(), "test", func(tx postgres.UnscopedTx) error {
		err := tx.Exec("SELECT pg_advisory_xact_lock(1)").Error
		assert.Contains(t, w.desk.Press(form).Text(), away)
		return err
	}))

	require.Equal(t, 1, w.kit.Count("presses WHERE answer IS NULL"), "the claim stands, so a repeat is asked to look whether it was done")
}
