package systemtest_test

import (
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hotelierkit/enquiries/internal/testkit/guests"
	"github.com/hotelierkit/enquiries/internal/testkit/mailtest"
	"github.com/hotelierkit/enquiries/internal/testkit/process"
)

// history is a run as three independent witnesses saw it: the guests, the database and the mail
// server. A guest's email address, which is unique, ties their accounts together.
type history struct {
	receipts []receipt
	rows     map[string][]row // by hotel
	mail     []delivery
}

type receipt struct {
	guests.Enquiry
	Hotel, ID string
}

type delivery struct{ To, Guest string }

// verdict names the guests who were wronged, by the kind of wrong. It is empty after a sound run.
type verdict map[string][]string

const (
	lost        = "has a receipt but no row"
	duplicated  = "has more than one row"
	changed     = "has a row that differs from what was sent"
	twoReceipts = "has a receipt that names another row"
	invented    = "has a row but no receipt"
	unalerted   = "was never mailed to the hotel"
	unstamped   = "was mailed but is not marked so"
	misdirected = "was mailed to another hotel"
)

// check compares the witnesses. Repeated emails are allowed, and counted.
func (h history) check() (wrongs verdict, repeatedEmails int) {
	wrongs = verdict{}
	blame := func(wrong, guest string, when bool) {
		if when {
			wrongs[wrong] = append(wrongs[wrong], guest)
		}
	}
	copies, rows, hotelOf := map[delivery]int{}, map[[2]string][]row{}, map[string]string{}
	for _, r := range h.receipts {
		hotelOf[r.Email] = r.Hotel
	}
	for _, mail := range h.mail {
		if copies[mail]++; copies[mail] > 1 {
			repeatedEmails++
		}
		blame(misdirected, mail.Guest, mail.To != process.AlertEmail(hotelOf[mail.Guest]))
	}
	for hotel, stored := range h.rows {
		for _, r := range stored {
			guest := [2]string{hotel, r.Email}
			rows[guest] = append(rows[guest], r)
			mailed := copies[delivery{To: process.AlertEmail(hotel), Guest: r.Email}] > 0
			blame(duplicated, r.Email, len(rows[guest]) > 1)
			blame(invented, r.Email, hotelOf[r.Email] != hotel)
			blame(unalerted, r.Email, !mailed)
			blame(unstamped, r.Email, mailed && r.AlertedAt == nil)
		}
	}
	for _, r := range h.receipts {
		stored := rows[[2]string{r.Hotel, r.Email}]
		blame(lost, r.Email, len(stored) == 0)
		if len(stored) > 0 {
			blame(twoReceipts, r.Email, stored[0].ID != r.ID)
			blame(changed, r.Email, stored[0].Key != r.Key || stored[0].Message != r.Message)
		}
	}
	return wrongs, repeatedEmails
}

func (v verdict) String() (text string) {
	for wrong, who := range v {
		text += fmt.Sprintf("%d × %s, such as %s\n", len(who), wrong, who[0])
	}
	return text
}

// mailbox is a mail server that remembers only who was told about whom.
type mailbox struct {
	*mailtest.Server
	mu   sync.Mutex
	mail []delivery
}

func openMailbox(t *testing.T) *mailbox {
	t.Helper()
	box := &mailbox{}
	box.Server = mailtest.Start(t, mailtest.Options{OnMessage: func(to string, raw []byte) {
		box.mu.Lock()
		defer box.mu.Unlock()
		box.mail = append(box.mail, delivery{To: to, Guest: guests.RepliedTo(raw)})
	}})
	return box
}

// audit waits until every stored enquiry is marked as alerted, and then judges the whole run.
func audit(t *testing.T, installation process.Installation, c *crowd, box *mailbox, limit time.Duration) (repeatedEmails int) {
	t.Helper()
	conn := connect(t, installation.DatabaseURL)
	for deadline, pace := time.Now().Add(limit), time.Tick(5*tick); time.Now().Before(deadline); <-pace {
		var waiting bool
		require.NoError(t, conn.QueryRow(t.Context(), "SELECT EXISTS (SELECT FROM enquiries WHERE hotel_alerted_at IS NULL)").Scan(&waiting))
		if !waiting {
			break
		}
	}

	run := history{receipts: c.receipts, rows: map[string][]row{}}
	for _, slug := range c.hotels {
		run.rows[slug] = exported[row](t, installation, slug)
	}
	box.mu.Lock()
	run.mail = slices.Clone(box.mail)
	box.mu.Unlock()

	wrongs, repeatedEmails := run.check()
	require.NotEmpty(t, run.receipts)
	require.Empty(t, wrongs.String())
	return repeatedEmails
}

func soundHistory() history {
	h := history{rows: map[string][]row{}}
	for n, hotel := range []string{"lagoon", "summit"} {
		enquiry, id := guests.Numbered(n), fmt.Sprint("row ", n)
		h.receipts = append(h.receipts, receipt{Enquiry: enquiry, Hotel: hotel, ID: id})
		h.rows[hotel] = []row{{ID: id, Key: enquiry.Key, Email: enquiry.Email, Message: enquiry.Message, AlertedAt: new(time.Now())}}
		h.mail = append(h.mail, delivery{To: process.AlertEmail(hotel), Guest: enquiry.Email})
	}
	return h
}

func TestCheckerFindsEachKindOfWrong(t *testing.T) {
	t.Parallel()
	guest := guests.Numbered(0).Email
	for wrong, spoil := range map[string]func(*history){
		lost:        func(h *history) { h.rows[lagoon] = nil },
		duplicated:  func(h *history) { h.rows[lagoon] = append(h.rows[lagoon], h.rows[lagoon][0]) },
		changed:     func(h *history) { h.rows[lagoon][0].Message += "!" },
		twoReceipts: func(h *history) { h.receipts = append(h.receipts, receipt{h.receipts[0].Enquiry, lagoon, "other"}) },
		invented:    func(h *history) { h.receipts = h.receipts[1:] },
		unalerted:   func(h *history) { h.mail = h.mail[1:] },
		unstamped:   func(h *history) { h.rows[lagoon][0].AlertedAt = nil },
		misdirected: func(h *history) { h.mail = append(h.mail, delivery{To: process.AlertEmail("summit"), Guest: guest}) },
	} {
		h := soundHistory()
		spoil(&h)
		wrongs, _ := h.check()
		require.Equal(t, []string{guest}, wrongs[wrong], wrong)
		require.Contains(t, wrongs.String(), wrong)
	}
}

func TestCheckerAllowsAndCountsRepeatedEmails(t *testing.T) {
	t.Parallel()
	h := soundHistory()
	h.receipts = append(h.receipts, h.receipts[0])
	h.mail = append(h.mail, h.mail[0], h.mail[0])

	wrongs, repeated := h.check()
	require.Empty(t, wrongs)
	require.Equal(t, 2, repeated)
}
