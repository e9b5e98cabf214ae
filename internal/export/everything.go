package export

import (
	"archive/zip"
	"context"
	"encoding/json"
	"io"
	"time"

	"github.com/hotelierkit/enquiries/internal/audit"
	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/inbox"
	"github.com/hotelierkit/enquiries/internal/offer"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// settingsQuery names each table that it takes, so that one which holds a secret is never taken by accident.
const settingsQuery = `
	SELECT jsonb_build_object(
		'hotel', (SELECT to_jsonb(h) - 'deleted_at' FROM hotels h),
		'forms', (SELECT coalesce(jsonb_agg(to_jsonb(f) - 'hotel_id' ORDER BY created_at, slug), '[]') FROM forms f),
		'form_versions', (SELECT jsonb_agg(to_jsonb(f) - 'hotel_id' ORDER BY version) FROM form_versions f),
		'past_closures', (SELECT coalesce(jsonb_agg(to_jsonb(c) - 'hotel_id' ORDER BY closed_at), '[]') FROM past_closures c),
		'saved_replies', (SELECT coalesce(jsonb_agg(to_jsonb(r) - 'hotel_id' ORDER BY id), '[]') FROM saved_replies r),
		'signatures', (SELECT coalesce(jsonb_agg(to_jsonb(s) - 'hotel_id' ORDER BY language), '[]') FROM signatures s),
		'alerts', (SELECT to_jsonb(a) - 'hotel_id' FROM alert_settings a),
		'block_list', coalesce((SELECT entries FROM block_lists), '[]'),
		'retention_months', (SELECT months FROM retention_periods),
		'team', (SELECT coalesce(jsonb_agg(to_jsonb(t) ORDER BY email), '[]') FROM (SELECT user_id, name, email, role FROM hotel_people()) t)
	)::text`

// Everything writes a zip of all that a hotel would take with it: settings.json with
// every version of its forms, enquiries.jsonl with messages, history and notes, enquiries.csv, the files, and the photos of offers.
// After an error the zip has no directory, so no program takes it for whole.
func (s *Service) Everything(ctx context.Context, scope tenant.Scope, w io.Writer) error {
	var columns sheet
	var settings string
	err := s.db.InHotel(ctx, scope, "export settings", func(tx postgres.HotelTx) (err error) {
		if columns, err = loadSheet(ctx, tx, ""); err != nil {
			return err
		}
		if err := tx.Raw(settingsQuery).Scan(&settings).Error; err != nil {
			return err
		}
		return audit.Record(tx, scope, "export.everything", nil)
	})
	if err != nil {
		return err
	}

	each := s.chosenBy(ctx, scope, inbox.Filter{})
	archive := zip.NewWriter(w)
	for _, file := range []struct {
		name  string
		write func(io.Writer) error
	}{
		{"settings.json", func(w io.Writer) error { return newEncoder(w, "  ").Encode(json.RawMessage(settings)) }},
		{"enquiries.jsonl", func(w io.Writer) error { return s.writeRecords(ctx, scope, w) }},
		{"enquiries.csv", func(w io.Writer) error { return writeCSV(w, ',', columns, each) }},
	} {
		part, err := archive.CreateHeader(&zip.FileHeader{Name: file.name, Method: zip.Deflate, Modified: time.Now()})
		if err != nil {
			return err
		}
		if err := file.write(part); err != nil {
			return err
		}
	}
	if err := each(func(e entry) error { return s.writeFiles(ctx, scope, archive, e) }); err != nil {
		return err
	}
	err = offer.EachPhoto(ctx, s.db, scope, func(p offer.Photo) error {
		part, err := archive.CreateHeader(&zip.FileHeader{Name: "photos/" + p.ID.String() + ".jpg", Modified: p.UsedAt})
		if err == nil {
			_, err = part.Write(p.Content)
		}
		return err
	})
	if err != nil {
		return err
	}
	return archive.Close()
}

func (s *Service) writeRecords(ctx context.Context, scope tenant.Scope, w io.Writer) error {
	lines := newEncoder(w, "")
	return s.inbox.EachPage(ctx, scope, inbox.Filter{}, func(page []enquiry.Enquiry) error {
		var records records
		err := s.db.InHotel(ctx, scope, "export records", func(tx postgres.HotelTx) (err error) {
			records, err = recordsOf(tx, page)
			return err
		})
		if err != nil {
			return err
		}
		return s.withThreads(ctx, scope, page, func(e entry) error { return lines.Encode(records.of(e)) })
	})
}
