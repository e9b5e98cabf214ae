package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/hotelierkit/enquiries/internal/account"
	"github.com/hotelierkit/enquiries/internal/app"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

type userCommands struct {
	Add       userAddCommand       `cmd:"" help:"Add a person to a hotel or to the staff. One who has an account keeps it, and takes this password."`
	List      userListCommand      `cmd:"" help:"List everyone who has an account, with their hotels and roles."`
	ResetTOTP userResetTOTPCommand `cmd:"" name:"reset-totp" help:"Turn off two-step sign-in for a person who has lost both phone and recovery codes."`
}

type userAddCommand struct {
	Email string `arg:"" help:"The address that they sign in with."`
	DatabaseFlags
	Staff         bool   `help:"Make them HotelierKit staff, who can reach every hotel."`
	Hotel         string `placeholder:"SLUG" help:"The hotel that they join."`
	Role          string `enum:"owner,desk,installer" default:"owner" help:"owner; desk, who has no settings, team, export or erasure; or installer, who has the forms and no enquiries. Nobody loses access by this."`
	Name          string `help:"The name that colleagues see (default: the address before its @)."`
	PasswordStdin bool   `required:"" help:"Read the password, of at least 8 characters, from standard input."`
}

func (c userAddCommand) Run(ctx context.Context) error {
	if c.Staff == (c.Hotel != "") {
		return errors.New("give either --staff or --hotel SLUG")
	}
	password, err := readPassword(os.Stdin)
	if err != nil {
		return err
	}
	return c.withApp(ctx, func(a *app.App) error {
		person := account.NewUser{Email: c.Email, Name: c.Name, Password: password, Staff: c.Staff, Role: tenant.Role(c.Role)}
		place := "the staff"
		if !c.Staff {
			h, err := a.Hotels.BySlug(ctx, c.Hotel)
			if err != nil {
				return err
			}
			person.Hotel, place = h.ID, h.Name
		}
		user, err := a.Accounts.AddUser(ctx, operator(), person)
		if err == nil {
			fmt.Printf("%s belongs to %s, and signs in with this password.\n", user.Email, place)
		}
		return err
	})
}

// readPassword drops the line ending of echo, and the byte order mark of a file saved on Windows.
func readPassword(from io.Reader) (string, error) {
	text, err := io.ReadAll(io.LimitReader(from, 4096))
	if err != nil {
		return "", fmt.Errorf("reading the password: %w", err)
	}
	password := strings.TrimRight(strings.TrimPrefix(string(text), "\uFEFF"), "\r\n")
	if strings.ContainsAny(password, "\r\n\x00") {
		return "", errors.New("the password must be one line of UTF-8 text, or nobody could type it into the sign-in page")
	}
	return password, nil
}

type userResetTOTPCommand struct {
	Email string `arg:"" help:"The address that they sign in with."`
	DatabaseFlags
}

func (c userResetTOTPCommand) Run(ctx context.Context) error {
	return c.withApp(ctx, func(a *app.App) error { return a.Accounts.ResetTOTP(ctx, operator(), c.Email) })
}
