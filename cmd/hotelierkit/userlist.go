package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/hotelierkit/enquiries/internal/account"
	"github.com/hotelierkit/enquiries/internal/app"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

type userListCommand struct {
	DatabaseFlags
	Staff bool   `xor:"who" help:"List only the staff."`
	Hotel string `xor:"who" placeholder:"SLUG" help:"List only this hotel's people."`
	JSON  bool   `name:"json" help:"Print a JSON array."`
}

func (c userListCommand) Run(ctx context.Context) error {
	return c.withApp(ctx, func(a *app.App) error {
		users, err := a.Accounts.Directory(ctx)
		if err != nil {
			return err
		}
		if c.Staff {
			users = slices.DeleteFunc(users, func(u account.Listed) bool { return !u.Staff })
		}
		if c.Hotel != "" {
			h, err := a.Hotels.BySlug(ctx, c.Hotel)
			if err != nil {
				return err
			}
			users = slices.DeleteFunc(users, func(u account.Listed) bool { return !u.BelongsTo(h.Slug) })
		}
		if c.JSON {
			return printUsersAsJSON(users)
		}
		return printUsers(users)
	})
}

func printUsers(users []account.Listed) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "EMAIL\tNAME\tTWO-STEP\tLAST SIGN-IN (UTC)\tACCESS")
	for _, u := range users {
		twoStep, signedIn := "off", "never"
		if u.TOTPEnabled {
			twoStep = "on"
		}
		if u.SignedInAt != nil {
			signedIn = u.SignedInAt.UTC().Format("2006-01-02 15:04")
		}
		var access []string
		if u.Staff {
			access = append(access, "staff")
		}
		for _, h := range u.Hotels {
			access = append(access, fmt.Sprintf("%s (%s)", h.Slug, h.Role))
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", u.Email, u.Name, twoStep, signedIn, cmp.Or(strings.Join(access, ", "), "none"))
	}
	return table.Flush()
}

func printUsersAsJSON(users []account.Listed) error {
	type role struct {
		Slug string      `json:"slug"`
		Role tenant.Role `json:"role"`
	}
	type item struct {
		Email      string     `json:"email"`
		Name       string     `json:"name"`
		Staff      bool       `json:"staff"`
		Hotels     []role     `json:"hotels"`
		TwoStep    bool       `json:"two_step"`
		SignedInAt *time.Time `json:"signed_in_at"`
	}
	items := make([]item, len(users))
	for i, u := range users {
		items[i] = item{Email: u.Email, Name: u.Name, Staff: u.Staff, Hotels: []role{}, TwoStep: u.TOTPEnabled}
		for _, h := range u.Hotels {
			items[i].Hotels = append(items[i].Hotels, role{h.Slug, h.Role})
		}
		if u.SignedInAt != nil {
			items[i].SignedInAt = new(u.SignedInAt.UTC())
		}
	}
	return printJSON(items)
}
