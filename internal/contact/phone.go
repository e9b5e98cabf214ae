package contact

import (
	"strings"

	"github.com/nyaruka/phonenumbers"

	"github.com/hotelierkit/enquiries/internal/fold"
)

// Phone returns the number in text without the invisible marks and "tel:" that
// pasting adds. Otherwise it stays as typed, since no rule knows every number.
func Phone(text string) string {
	return strings.TrimPrefix(visible(text), "tel:")
}

// Digits returns only the digits of a number, in ASCII whatever their script.
func Digits(phone string) string { return fold.Digits(phone) }

// International returns the number in E.164 form, such as +436641234567. One
// without a country code is read as of country (ISO 3166, may be empty), and
// only when it is a real number there: a foreign guest's is not guessed at.
func International(phone, country string) (string, bool) {
	phone = strings.Map(fold.Digit, Phone(phone))
	if rest, ok := strings.CutPrefix(phone, "00"); ok {
		phone = "+" + rest
	}
	number, err := phonenumbers.Parse(phone, country)
	if err != nil {
		return "", false
	}
	hasCode := strings.ContainsAny(phone, "+＋")
	if known := hasCode && phonenumbers.IsPossibleNumber(number) || phonenumbers.IsValidNumber(number); !known {
		return "", false
	}
	return phonenumbers.Format(number, phonenumbers.E164), true
}

// Links returns [TelLink] and [WhatsAppLink], for which it reads the number once.
func Links(phone, country string) (tel, whatsApp string) {
	if number, ok := International(phone, country); ok {
		return "tel:" + number, "https://wa.me/" + strings.TrimPrefix(number, "+")
	}
	const minLength = 5
	if digits := Digits(phone); len(digits) >= minLength {
		return "tel:" + digits, ""
	}
	return "", ""
}

// TelLink dials the number. It is empty when there are too few digits to dial.
func TelLink(phone, country string) string {
	link, _ := Links(phone, country)
	return link
}

// WhatsAppLink opens a chat that starts with text. It is empty when the
// number's country is unknown, since the chat might be with a stranger.
func WhatsAppLink(phone, country, text string) string {
	_, link := Links(phone, country)
	if link != "" && text != "" {
		link += "?text=" + escape(text)
	}
	return link
}
