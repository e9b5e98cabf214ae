// Package signin holds the pages about a person rather than a hotel: signing in,
// invitations, a forgotten password and their own account.
package signin

import (
	"context"

	"github.com/a-h/templ"

	"github.com/hotelierkit/enquiries/internal/account"
	"github.com/hotelierkit/enquiries/internal/i18n"
	"github.com/hotelierkit/enquiries/views/ui"
)

func mainButton(ctx context.Context, label string) ui.Button {
	return ui.Button{Label: i18n.T(ctx, label), Look: ui.Primary, Block: true}
}

func emailField(ctx context.Context) ui.Field {
	return ui.Field{Name: "email", Type: "email", Label: i18n.T(ctx, "account.email"), Autocomplete: "username", Required: true}
}

// knownEmailField also tells a password manager which account a new password is for.
func knownEmailField(ctx context.Context, email string) ui.Field {
	field := emailField(ctx)
	field.Value, field.Attrs = email, templ.Attributes{"readonly": true}
	return field
}

func nameField(ctx context.Context, name string) ui.Field {
	return ui.Field{
		Name: "name", Value: name, Label: i18n.T(ctx, "account.name"), Hint: i18n.T(ctx, "account.name_hint"),
		Autocomplete: "name", Required: true,
	}
}

func currentPasswordField(ctx context.Context) ui.Field {
	return ui.Field{
		Name: "current_password", Type: "password", Label: i18n.T(ctx, "account.current_password"),
		Autocomplete: "current-password", Required: true,
	}
}

func newPasswordField(ctx context.Context) ui.Field {
	return ui.Field{
		Name: "password", Type: "password", Label: i18n.T(ctx, "account.new_password"),
		Hint:         i18n.T(ctx, "account.password_hint", "Min", account.MinPassword),
		Autocomplete: "new-password", Required: true,
	}
}

func codeField(ctx context.Context, hint string) ui.Field {
	return ui.Field{
		Name: "code", Label: i18n.T(ctx, "signin.code"), Hint: hint, Autocomplete: "one-time-code", Required: true,
		Attrs: templ.Attributes{"autocapitalize": "off", "spellcheck": "false"},
	}
}
