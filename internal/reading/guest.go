package reading

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/nyaruka/phonenumbers"

	"github.com/hotelierkit/enquiries/internal/contact"
	"github.com/hotelierkit/enquiries/internal/fold"
	"github.com/hotelierkit/enquiries/internal/i18n"
	"github.com/hotelierkit/enquiries/internal/plain"
)

// The limits of values, in characters.
const (
	MaxName    = 200
	MaxEmail   = 254
	MaxMessage = 10_000
)

var (
	// dialled is a whole phone number and nothing else.
	dialled      = regexp.MustCompile(`^\s*[+(]*(\d[\s()./-]{0,3}){9,15}$`)
	diallingCode = regexp.MustCompile(`^(\+\d{1,4}|0\d{1,5}|\d{2,4})$`)
	hours        = regexp.MustCompile(`^\D*\d\d?[:.][0-5]\d\D*[^\d.]\d\d?[:.][0-5]\d\D*$`)
	// countryCode finds one in an option's text, such as "Nederland (+31)".
	countryCode = regexp.MustCompile(`\+\d{1,4}`)
)

// name joins the parts of the guest's name, the first name first.
func (r *reader) name() string {
	given, whole, family := r.surest(FirstName), r.wholeName(), r.surest(LastName)
	// Two last names beside one first name are one person's, and beside two they are two people's.
	if len(family) > 1 && len(given)+len(whole) > 1 {
		family = family[:1]
	}
	parts := slices.Concat(given[:min(len(given), 1)], r.surest(MiddleName), whole, family)
	switch {
	case len(given) > 0 && len(family) > 0 && len(whole) > 0 && !whole[0].isDeclared():
		parts = slices.DeleteFunc(parts, func(f *field) bool { return f.role == Name })
	case len(given) == 0:
		parts = slices.Concat(whole, r.surest(MiddleName), family) // "name" beside "surname" is the first name
	}
	if slices.ContainsFunc(parts, func(f *field) bool { return f.rank <= byName }) {
		parts = slices.DeleteFunc(parts, func(f *field) bool { return f.rank > byLooseName })
	}

	var texts []string
	for _, f := range parts {
		values := f.values[:1]
		if r.Own && f.isDeclared() {
			const maxParts = 4
			values = f.values[:min(len(f.values), maxParts)] // two controls with the same data-hotelierkit-field
		}
		for i, value := range values {
			// A field that was copied in a builder keeps its name, whatever it then asks for.
			if i > 0 && (!isName(value) || contact.Digits(value) != "" || strings.Contains(values[0], " ") && isSentence(value)) {
				break
			}
			texts = append(texts, plain.Line(value))
			f.markRead(value)
		}
	}
	return joinName(texts, len(whole) > 0 || len(texts) == 2 && strings.Contains(texts[0], " "))
}

// wholeName returns the fields that are declared to be the name, or else the one that seems to be.
func (r *reader) wholeName() []*field {
	fields := r.withRole(Name)
	declared := slices.DeleteFunc(slices.Clone(fields), func(f *field) bool { return !f.isDeclared() })
	if len(declared) == 0 {
		return fields[:min(len(fields), 1)]
	}
	place := func(f *field) int {
		switch p := namePhrase(f.Name, nil); {
		case p.any(saysGiven | saysFirst):
			return -1
		case p.any(saysFamily | saysLast):
			return 1
		}
		return 0
	}
	slices.SortStableFunc(declared, func(a, b *field) int { return cmp.Compare(place(a), place(b)) })
	return declared
}

// surest returns the fields of a role that share its best rank.
func (r *reader) surest(role Role) []*field {
	fields := r.withRole(role)
	if len(fields) == 0 {
		return nil
	}
	best := fields[0].rank
	return slices.DeleteFunc(fields, func(f *field) bool { return f.rank != best })
}

// joinName leaves out a part that a whole name repeats, as "Jörg" beside "Jörg Hübner".
func joinName(parts []string, mayRepeat bool) string {
	var kept []string
	for i, part := range parts {
		repeats := func(other string) bool { return other != part && strings.Contains(" "+other+" ", " "+part+" ") }
		if !mayRepeat || !slices.ContainsFunc(parts, repeats) && !slices.Contains(parts[:i], part) {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, " ")
}

// email returns the guest's address. A mistyped one is returned too, to be sent
// back for correction, unless a hotel's own form has a phone number to go by.
func (r *reader) email(hasPhone bool) (address string, bad bool) {
	if !r.Own {
		address = take(r, Email, func(text string) (string, bool) {
			parsed, ok := contact.Email(text)
			bad = !ok
			return cmp.Or(parsed, plain.Line(text)), true
		})
		return address, bad && address != ""
	}
	fields := r.withRole(Email)
	guests := func(f *field) bool {
		if bareName(f.Name) == "_replyto" { // which some sites fill with their own address
			return isEmail(f.values[0]) && f.Type != "hidden" && !r.isHotels(f.values[0])
		}
		return isEmail(f.values[0]) && (f.isDeclared() || !r.isHotels(f.values[0]))
	}
	if !slices.ContainsFunc(fields, guests) {
		r.findOnlyAddress()
	}
	for _, f := range fields {
		if !guests(f) {
			f.rank = byShape + 1 // an owner who tries her form does give the hotel's address
		}
	}
	if address := take(r, Email, readEmail); address != "" || hasPhone {
		return address, false
	}
	address = take(r, Email, func(text string) (string, bool) { return plain.Line(text), true })
	return address, address != ""
}

// findOnlyAddress gives the role to the fields that hold the form's only address besides the hotel's.
func (r *reader) findOnlyAddress() {
	var holders []*field
	for _, f := range r.withRole(Other) {
		if !f.isDeclared() && isEmail(f.values[0]) && !r.isHotels(f.values[0]) {
			holders = append(holders, f)
		}
	}
	if slices.ContainsFunc(holders, func(f *field) bool { return !strings.EqualFold(f.values[0], holders[0].values[0]) }) {
		return
	}
	for _, f := range holders {
		f.role = Email
	}
}

func (r *reader) isHotels(text string) bool {
	address, _ := contact.Email(text)
	return r.IsHotels != nil && r.IsHotels(address)
}

// phone returns the guest's number. Rather than turn her away for want of any
// way to reach her, it takes the only value that looks like one.
func (r *reader) phone() string {
	isHerEmail := func(f *field) bool { return isEmail(f.values[0]) && !r.isHotels(f.values[0]) }
	if r.Own && len(r.withRole(Phone)) == 0 && !slices.ContainsFunc(r.withRole(Email, Other), isHerEmail) {
		holders := slices.DeleteFunc(r.withRole(Other), func(f *field) bool {
			return f.isDeclared() || f.says.any(saysOther|saysThing|aboutStay) || !f.isTyped() || !isDialled(f.values[0])
		})
		if len(holders) == 1 {
			holders[0].role = Phone
		}
	}
	phone := take(r, Phone, func(text string) (string, bool) {
		const minDigits, maxLength = 3, 100
		phone := contact.Phone(plain.Line(text))
		return phone, len(contact.Digits(phone)) >= minDigits && len(phone) <= maxLength
	})
	if phone == "" {
		return ""
	}
	return r.withDiallingCode(saysAbroad, r.withDiallingCode(saysDialling, phone))
}

// withDiallingCode puts a code from a field of its own before a number that has none. A country's gains its plus sign.
func (r *reader) withDiallingCode(kind meaning, phone string) string {
	if start := strings.TrimLeft(fold.Text(phone), "("); strings.HasPrefix(start, "+") || strings.HasPrefix(start, "00") {
		return phone
	}
	for _, f := range r.withRole(Other) {
		if f.isDeclared() || !f.says.any(kind) {
			continue
		}
		code := cmp.Or(countryCode.FindString(f.values[0]), strings.TrimSpace(fold.Text(f.posted[0])))
		if contact.Digits(code) == code && !strings.HasPrefix(code, "0") && isCountrys(code, phone, kind) {
			code = "+" + code
		}
		if diallingCode.MatchString(code) {
			f.role, f.unread = Phone, f.unread[1:]
			return code + " " + phone
		}
	}
	return phone
}

// isCountrys reports whether a bare code makes a real number abroad. Under a
// name such as "area code" it may be a town's, which leaves fewer digits to follow.
func isCountrys(code, phone string, kind meaning) bool {
	const minDigits = 9
	digits := contact.Digits(phone)
	number, err := phonenumbers.Parse("+"+code+" "+digits, "")
	return err == nil && strconv.Itoa(int(number.GetCountryCode())) == code && phonenumbers.IsValidNumber(number) &&
		(kind == saysAbroad || len(digits) >= minDigits)
}

func readEmail(text string) (string, bool) {
	if len(text) > 4*MaxEmail {
		return "", false
	}
	return contact.Email(text)
}

func readLanguage(text string) (string, bool) {
	lang := i18n.Choose(i18n.Languages(), strings.TrimSpace(text))
	return lang, lang != ""
}

// isEmail is for finding an address, so it leaves alone a sentence that ends in one.
func isEmail(text string) bool {
	_, ok := readEmail(text)
	return ok && !strings.Contains(strings.TrimSpace(text), "\n")
}

// isPhone is for finding a number, and so stricter than the reading of a field that is declared to be one.
func isPhone(text string) bool {
	const minDigits, maxLength = 6, 100
	if len(text) > maxLength {
		return false
	}
	_, isDate := Date(text)
	return len(contact.Digits(text)) >= minDigits && !hasAtSign(text) && !hours.MatchString(text) && (!isDate || contact.Digits(text) == text)
}

// isDialled is stricter still, for a field whose name does not say that it is a phone number.
func isDialled(text string) bool {
	return isPhone(text) && dialled.MatchString(fold.Text(text)) && !isRange(text)
}

func isName(text string) bool {
	return utf8.RuneCountInString(text) <= MaxName/2 && strings.ContainsFunc(text, unicode.IsLetter) && !hasAtSign(text) && !isDate(text)
}

// isProse reports whether text can be a message, where a template's "message" field may have been put to another use.
func isProse(text string) bool {
	return utf8.RuneCountInString(text) <= MaxMessage && strings.ContainsFunc(text, unicode.IsLetter) && !isEmail(text) && !isDate(text)
}

func isSentence(text string) bool {
	const minWords = 3
	return len(fold.Words(text)) >= minWords
}
