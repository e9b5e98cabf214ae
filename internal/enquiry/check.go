package enquiry

import (
	"slices"
	"unicode/utf8"

	"github.com/hotelierkit/enquiries/internal/contact"
	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/hotel"
)

// The longest values, in characters.
const (
	MaxName    = 200
	MaxEmail   = 254
	MaxMessage = 10_000
)

// problems finds what is wrong with an enquiry from any source.
func (e *Enquiry) problems() (problems fault.Fields) {
	limit := func(field, text string, longest int) {
		if utf8.RuneCountInString(text) > longest {
			problems.Add(field, "intake.too_long", "Max", longest)
		}
	}
	limit("name", e.Name, MaxName)
	limit("email", e.Email, MaxEmail)
	limit("message", e.Message, MaxMessage)
	if e.Name == "" {
		problems.Add("name", "intake.name_needed")
	}
	if _, ok := contact.Email(e.Email); !ok && e.Email != "" {
		problems.Add("email", "intake.not_an_email")
	}
	if stayIsBackwards(e.Arrival, e.Departure) {
		problems.Add("departure", "intake.departure_before_arrival")
	}
	return problems
}

// check adds what the form that the guest saw requires.
func (e *Enquiry) check(form hotel.Form) error {
	problems := e.problems()
	switch {
	case e.Email != "":
	case !form.EmailOrPhone:
		problems.Add("email", "intake.email_needed")
	case e.Phone == "":
		problems.Add("email", "intake.email_or_phone_needed")
	}
	if e.Message == "" && !form.MessageOptional {
		problems.Add("message", "intake.message_needed")
	}
	for _, question := range form.Questions {
		if question.Required && !slices.ContainsFunc(e.Answers, func(a Answer) bool { return a.Name == question.Name }) {
			problems.Add(question.Name, "intake.answer_needed")
		}
	}
	return problems.Err()
}
