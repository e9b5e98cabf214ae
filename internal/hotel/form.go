package hotel

import (
	"cmp"
	"context"
	"reflect"
	"regexp"
	"slices"
	"strconv"

	"gorm.io/gorm"

	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// Limits on a form's own questions.
const (
	MaxQuestions = 20
	maxOptions   = 30
	maxLabel     = 200
)

// Form is what a hotel asks its guests. A stored version never changes, so an
// enquiry that waited in an outbox is read with the labels that its guest saw.
// The name, email and message are always shown.
type Form struct {
	Version int `json:"-"`

	// EmailOrPhone takes a phone number in place of an email address.
	EmailOrPhone    bool `json:"email_or_phone,omitempty"`
	MessageOptional bool `json:"message_optional,omitempty"`

	Phone         bool `json:"phone,omitempty"`
	Dates         bool `json:"dates,omitempty"`
	FlexibleDates bool `json:"flexible_dates,omitempty"`
	Adults        bool `json:"adults,omitempty"`
	ChildrenAges  bool `json:"children_ages,omitempty"`
	Rooms         bool `json:"rooms,omitempty"`

	Questions  []Question `json:"questions,omitempty"`
	PrivacyURL string     `json:"privacy_url,omitempty"`
}

// QuestionKind is the control that a question is asked with.
type QuestionKind string

// The kinds of question. Checkboxes with no options is a single box to tick.
const (
	TextQuestion       QuestionKind = "text"
	ChoiceQuestion     QuestionKind = "choice"
	CheckboxesQuestion QuestionKind = "checkboxes"
)

// Question is one of the hotel's own. An option's posted value is its text in the guest's language.
type Question struct {
	// Name is the control's name, and stays when the label is reworded.
	Name     string       `json:"name"`
	Kind     QuestionKind `json:"kind"`
	Label    Text         `json:"label"`
	Options  []Text       `json:"options,omitempty"`
	Required bool         `json:"required,omitempty"`
}

// Text is the hotel's own wording, with any translations that it has given.
type Text struct {
	Default      string            `json:"default"`
	Translations map[string]string `json:"translations,omitempty"`
}

// In returns the wording for a guest who reads lang.
func (t Text) In(lang string) string { return cmp.Or(t.Translations[lang], t.Default) }

// Translate sets the wording for one language, unless it is empty.
func (t *Text) Translate(lang, wording string) {
	if wording == "" {
		return
	}
	if t.Translations == nil {
		t.Translations = map[string]string{}
	}
	t.Translations[lang] = wording
}

// DefaultForm returns a new hotel's form.
func DefaultForm() Form {
	return Form{Version: 1, Phone: true, Dates: true, Adults: true, ChildrenAges: true}
}

// StandardFields lists the names that the API gives a meaning of its own.
func StandardFields() []string {
	return []string{
		"name", "email", "phone", "arrival", "departure", "flexible_dates",
		"adults", "children_ages", "rooms", "message", "language",
	}
}

type formVersion struct {
	HotelID    tenant.HotelID
	Version    int
	Definition Form `gorm:"serializer:json"`
}

func loadForm(tx *gorm.DB, hotel tenant.HotelID, version int) (Form, error) {
	var stored formVersion
	err := tx.Take(&stored, "hotel_id = ? AND version = ?", hotel, version).Error
	stored.Definition.Version = stored.Version
	return stored.Definition, err
}

// Form returns the present version of the hotel's form.
func (s *Service) Form(ctx context.Context, scope tenant.Scope) (form Form, err error) {
	err = s.db.InHotel(ctx, scope, func(tx *gorm.DB) error {
		h, err := Load(tx, scope.Hotel)
		if err != nil {
			return err
		}
		form, err = loadForm(tx, h.ID, h.FormVersion)
		return err
	})
	return form, err
}

// PublishForm makes form the next version, unless it is the same as the present one.
func (s *Service) PublishForm(ctx context.Context, scope tenant.Scope, form Form) error {
	form, err := form.Checked()
	if err != nil {
		return err
	}
	return s.change(ctx, scope, "form.published", func(tx *gorm.DB, h *Hotel) error {
		present, err := loadForm(tx, h.ID, h.FormVersion)
		if form.Version = present.Version; err != nil || reflect.DeepEqual(form, present) {
			return err
		}
		h.FormVersion++
		return tx.Create(&formVersion{HotelID: h.ID, Version: h.FormVersion, Definition: form}).Error
	})
}

var questionName = regexp.MustCompile(`^[a-z][a-z0-9_]{0,39}$`)

// Checked returns the form as it would be published, with a name for each
// question that has none. A question's problems are under "question_N", from 0.
func (f Form) Checked() (Form, error) {
	var problems fault.Fields
	f.Phone = f.Phone || f.EmailOrPhone
	f.FlexibleDates = f.FlexibleDates && f.Dates
	f.PrivacyURL = checkAddress(&problems, "privacy_url", f.PrivacyURL)
	if len(f.Questions) > MaxQuestions {
		problems.Add("questions", "hotel.too_many", "Max", MaxQuestions)
	}

	taken := append(StandardFields(), "submission_key", "form")
	f.Questions = slices.Clone(f.Questions)
	for i, q := range f.Questions {
		if questionName.MatchString(q.Name) && !slices.Contains(taken, q.Name) {
			taken = append(taken, q.Name)
		} else {
			f.Questions[i].Name = ""
		}
	}
	for i := range f.Questions {
		q := &f.Questions[i]
		if q.Name == "" {
			q.Name = freeName(q.Label.Default, taken)
			taken = append(taken, q.Name)
		}
		q.check(&problems, "question_"+strconv.Itoa(i))
	}
	return f, problems.Err()
}

func (q *Question) check(problems *fault.Fields, field string) {
	switch q.Kind {
	case TextQuestion:
		if len(q.Options) > 0 {
			problems.Add(field, "hotel.text_has_no_options")
		}
	case ChoiceQuestion:
		if len(q.Options) < 2 {
			problems.Add(field, "hotel.too_few_options")
		}
	case CheckboxesQuestion:
	default:
		problems.Add(field, "fault.not_a_choice", "Value", q.Kind)
	}
	if len(q.Options) > maxOptions {
		problems.Add(field, "hotel.too_many", "Max", maxOptions)
	}
	for _, text := range append([]Text{q.Label}, q.Options...) {
		problems.Require(field, text.Default, maxLabel)
		for _, translation := range text.Translations {
			problems.Limit(field, translation, maxLabel)
		}
	}
}

// freeName starts with "q_" so that no question can take a name that the API reads as an alias.
func freeName(label string, taken []string) string {
	const longest = 30
	base := "q_" + cmp.Or(joinASCII(label, "_", longest), "question")
	name := base
	for n := 2; slices.Contains(taken, name); n++ {
		name = base + "_" + strconv.Itoa(n)
	}
	return name
}
