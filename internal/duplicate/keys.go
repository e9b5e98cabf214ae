package duplicate

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgtype"
	"github.com/nyaruka/phonenumbers"

	"github.com/hotelierkit/enquiries/internal/civil"
	"github.com/hotelierkit/enquiries/internal/contact"
	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/fold"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// keys is a row of guest_keys. Stored rows depend on how each key is made, so that never changes.
type keys struct {
	hotel              tenant.HotelID
	enquiry            enquiry.ID
	email, phone, name pgtype.Int8
	// The stay has both dates and at least one night, or neither date.
	arrival, departure civil.Date
	writtenAt          time.Time
}

func keysOf(e enquiry.Enquiry) keys {
	k := keys{hotel: e.HotelID, enquiry: e.ID, writtenAt: e.WrittenAt, arrival: e.Arrival, departure: e.Departure}
	switch {
	case k.arrival.IsZero() && k.departure.IsZero():
	case k.arrival.IsZero():
		k.arrival = k.departure.AddDays(-1)
	case !k.arrival.Before(k.departure):
		k.departure = k.arrival.AddDays(1)
	}
	k.email, k.phone = hash(e.HotelID, plainEmail(e.Email)), hash(e.HotelID, plainPhone(e.Phone))
	if !k.arrival.IsZero() {
		k.name = hash(e.HotelID, plainName(e.Name))
	}
	return k
}

// hash includes the hotel, so that one guest has unrelated keys at two hotels. No text is no key.
func hash(hotel tenant.HotelID, text string) pgtype.Int8 {
	sum := sha256.Sum256(append(hotel.UUID[:], text...))
	return pgtype.Int8{Int64: int64(binary.BigEndian.Uint64(sum[:])), Valid: text != ""}
}

func plainEmail(email string) string {
	mailbox, _ := contact.Mailbox(email)
	return cmp.Or(mailbox, strings.ToLower(email))
}

// plainPhone is the end of the number without its country code or trunk prefix.
// Guests leave the country out, and theirs need not be the hotel's.
func plainPhone(phone string) string {
	const fewestDigits, mostDigits = 6, 9
	digits := contact.Digits(phone)
	// Only a number this short can have some of its country code among the last digits.
	const longestCountryCode = 3
	if len(strings.TrimLeft(digits, "0")) <= mostDigits+longestCountryCode &&
		(strings.ContainsAny(phone, "+＋") || strings.HasPrefix(digits, "00")) {
		if number, err := phonenumbers.Parse("+"+strings.TrimLeft(digits, "0"), ""); err == nil {
			digits = phonenumbers.GetNationalSignificantNumber(number)
		}
	}
	if digits = strings.TrimLeft(digits, "0"); len(digits) < fewestDigits {
		return ""
	}
	return digits[max(0, len(digits)-mostDigits):]
}

func plainName(name string) string {
	words := fold.Words(name)
	slices.Sort(words)
	return strings.Join(words, " ")
}

// Reason is what two likely duplicates have in common.
type Reason string

// The reasons, strongest first.
const (
	SameEmail Reason = "email"
	SamePhone Reason = "phone"
	SameName  Reason = "name"
)

// Why says why two enquiries were paired.
func Why(a, b enquiry.Enquiry) Reason {
	switch x, y := keysOf(a), keysOf(b); {
	case x.email.Valid && x.email == y.email:
		return SameEmail
	case x.phone.Valid && x.phone == y.phone:
		return SamePhone
	default:
		return SameName
	}
}

// probes is a list of keys as the table p. Its arguments are their [columns].
const probes = `unnest(?::uuid[], ?::uuid[], ?::bigint[], ?::bigint[], ?::bigint[], ?::date[], ?::date[], ?::timestamptz[])
	p (hotel_id, enquiry_id, email, phone, name, arrival, departure, written_at)`

func columns(list []keys) []any {
	date := func(d civil.Date) pgtype.Date { return pgtype.Date{Time: d.In(time.UTC), Valid: !d.IsZero()} }
	return []any{
		column(list, func(k keys) tenant.HotelID { return k.hotel }),
		column(list, func(k keys) enquiry.ID { return k.enquiry }),
		column(list, func(k keys) pgtype.Int8 { return k.email }),
		column(list, func(k keys) pgtype.Int8 { return k.phone }),
		column(list, func(k keys) pgtype.Int8 { return k.name }),
		column(list, func(k keys) pgtype.Date { return date(k.arrival) }),
		column(list, func(k keys) pgtype.Date { return date(k.departure) }),
		column(list, func(k keys) time.Time { return k.writtenAt }),
	}
}

func column[T any](list []keys, get func(keys) T) any {
	values := make([]T, len(list))
	for i, k := range list {
		values[i] = get(k)
	}
	return postgres.Array(values)
}
