package alert

import (
	"context"
	"slices"
	"time"

	"github.com/riverqueue/river"

	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/i18n"
	"github.com/hotelierkit/enquiries/internal/letter"
	"github.com/hotelierkit/enquiries/internal/plain"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/tenant"
	"github.com/hotelierkit/enquiries/internal/weblink"
	"github.com/hotelierkit/enquiries/views/email"
)

const (
	// maxListed is how many enquiries a digest names, each with maxOpening characters of its message.
	maxListed  = 50
	maxOpening = 120
	// digestBatch bounds how many of a digest's enquiries one transaction locks.
	digestBatch = 200
)

// digest is what one digest's email is made from.
type digest struct {
	hotel.Routing
	// owed are its unsent copies, newest first, and stale those that the recipient is no longer owed.
	owed, stale []Alert
	// listed are the enquiries of the first that are owed.
	listed     []enquiry.Enquiry
	failingFor time.Duration
}

// writeDigest makes the email for the copies that are still this job's to send.
func (s *Service) writeDigest(ctx context.Context, job *river.Job[digestJob]) (letter.Letter, error) {
	var d digest
	to := job.Args.Recipient
	err := s.lane.InHotel(ctx, tenant.Background(job.Args.Hotel), "load a digest", func(tx postgres.HotelTx) (err error) {
		d, err = loadDigest(tx, job.ID)
		return err
	})
	if err == nil {
		err = s.withdrawDigested(ctx, job.Args.Hotel, d.stale)
	}
	if err != nil || len(d.listed) == 0 || d.Hotel.Awaits(to) {
		return letter.Letter{}, err
	}
	body, token := s.digestBody(d), letter.Token(d.Hotel.ID, d.owed[0].ID)
	unrecorded := d.owed
	return letter.Letter{
		// The token and the reference lead a bounce to one copy, and that to the others.
		To: to, Subject: body.Heading + " [" + d.listed[0].Reference() + "]", Body: body, ID: token, Headers: letter.TokenHeaders(token),
		Age: d.failingFor, MaxAge: letter.GiveUpAfter,
		Record: func(ctx context.Context, o letter.Outcome) (err error) {
			unrecorded, err = s.recordDigested(ctx, unrecorded, outcome{state: State(o.State), answer: o.Answer, relayFault: o.RelayFault})
			return err
		},
	}, nil
}

func loadDigest(tx postgres.HotelTx, job int64) (d digest, err error) {
	if d.Routing, err = hotel.LoadRouting(tx); err != nil {
		return d, err
	}
	var rows []struct {
		Alert
		Form       string
		Spam       bool
		FailingFor time.Duration
	}
	err = tx.Raw(`
		SELECT `+postgres.Columns[Alert]("a")+`, e.form, e.spam, `+failingFor+`
		FROM alerts a, LATERAL (SELECT form, spam FROM enquiries WHERE hotel_id = a.hotel_id AND id = a.enquiry_id LIMIT 1) AS e
		WHERE a.digest AND a.job_id = ? AND a.`+unsent+` ORDER BY a.enquiry_id DESC`, job).Find(&rows).Error
	for _, row := range rows {
		if row.Spam || !d.RecipientsOf(row.Form).Has(row.Recipient) {
			d.stale = append(d.stale, row.Alert)
		} else {
			d.owed, d.failingFor = append(d.owed, row.Alert), max(d.failingFor, row.FailingFor)
		}
	}
	if err != nil || len(d.owed) == 0 {
		return d, err
	}
	err = tx.Order("id DESC").Find(&d.listed, "id = ANY(?::uuid[])", enquiriesOf(d.owed[:min(len(d.owed), maxListed)])).Error
	return d, err
}

func enquiriesOf(some []Alert) any {
	return postgres.Column(some, func(a Alert) *enquiry.ID { return a.EnquiryID })
}

func (s *Service) digestBody(d digest) email.Letter {
	h, say := d.Hotel, i18n.For(d.Hotel.Language)
	body := email.Letter{
		Language:   say.Language(),
		Heading:    say.T("digest.subject", "Hotel", h.Name, "Number", len(d.owed)),
		Paragraphs: []string{say.T("digest.body")},
		Button:     email.Link{Label: say.T("mail.open_inbox"), URL: s.baseURL + enquiry.InboxPath(h.Slug)},
		Footer:     h.Name,
	}
	if more := len(d.owed) - len(d.listed); more > 0 {
		body.Paragraphs = append(body.Paragraphs, say.T("digest.more", "Number", more))
	}
	for _, e := range d.listed {
		label := e.Headline(say, weblink.Defuse(e.Labelled(d.Forms, e.Guest())))
		if opening := plain.Shorten(plain.Line(e.Message), maxOpening); opening != "" {
			label += " " + weblink.Defuse(opening)
		}
		body.Items = append(body.Items, email.Link{Label: label, URL: s.baseURL + enquiry.Path(h.Slug, e.ID)})
	}
	return body
}

// withdrawDigested is withdraw for any number of one hotel's copies.
func (s *Service) withdrawDigested(ctx context.Context, of tenant.HotelID, stale []Alert) error {
	for some := range slices.Chunk(stale, digestBatch) {
		err := s.lane.InHotel(ctx, tenant.Background(of), "withdraw alerts from a digest", func(tx postgres.HotelTx) error {
			var batch []enquiry.Enquiry
			if err := tx.Locked(postgres.ForUpdate).Order("id").Find(&batch, "id = ANY(?::uuid[])", enquiriesOf(some)).Error; err != nil {
				return err
			}
			if err := withdrawWhere(tx, "id = ANY(?::uuid[])", postgres.Column(some, func(a Alert) ID { return a.ID })); err != nil {
				return err
			}
			return s.FanOut(tx, batch)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// recordDigested writes one outcome for each of a digest's copies. With an error it
// returns those that are left, so that another call goes on however many there are.
func (s *Service) recordDigested(ctx context.Context, left []Alert, of outcome) ([]Alert, error) {
	for some := range slices.Chunk(left, digestBatch) {
		outcomes := slices.Repeat([]outcome{of}, len(some))
		for i, a := range some {
			outcomes[i].of = a
		}
		err := s.lane.AcrossHotels(ctx, "record a digest's outcome", func(tx postgres.UnscopedTx) error {
			err := tx.Exec(`SELECT FROM enquiries WHERE hotel_id = ? AND id = ANY(?::uuid[]) ORDER BY id FOR NO KEY UPDATE`,
				some[0].HotelID, enquiriesOf(some)).Error
			if err == nil {
				_, err = writeOutcomes(tx, outcomes)
			}
			for _, o := range outcomes {
				if err == nil && o.resolves() {
					err = resolve(tx, o.of)
				}
			}
			return err
		})
		if err != nil {
			return left, err
		}
		left = left[len(some):]
	}
	return nil, nil
}

// recordDigestReport is [Service.RecordReport] for the whole digest that a copy went in.
func (s *Service) recordDigestReport(ctx context.Context, a Alert, r letter.Report) error {
	const ofDigest = `digest AND job_id = ? AND state <> 'withdrawn'`
	var all []Alert
	err := s.db.InHotel(ctx, tenant.Background(a.HotelID), "take a report of a digest", func(tx postgres.HotelTx) error {
		if !r.Delayed {
			return tx.Find(&all, ofDigest, a.JobID).Error
		}
		return tx.Exec(`
			INSERT INTO alert_attempts (hotel_id, alert_id, state, answer)
			SELECT hotel_id, id, 'delayed', ? FROM alerts a WHERE `+ofDigest+` AND NOT EXISTS (
				SELECT FROM alert_attempts heard WHERE heard.alert_id = a.id AND heard.state = 'delayed' AND heard.answer = ?)`,
			r.Answer(), a.JobID, r.Answer()).Error
	})
	if err == nil {
		_, err = s.recordDigested(ctx, all, outcome{state: Bounced, answer: r.Answer()})
	}
	return err
}
