package main

import (
	"context"
	"fmt"

	"github.com/hotelierkit/enquiries/internal/app"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

type alertCommands struct {
	Resend alertResendCommand `cmd:"" help:"Send a hotel's missed alerts again, to its present recipients. A running server does the sending."`
}

type alertResendCommand struct {
	HotelArgs
	Missed bool `required:"" help:"Mail each present recipient who has no accepted copy of a missed alert."`
}

func (c alertResendCommand) Run(ctx context.Context) error {
	return c.inHotel(ctx, c.Slug, func(a *app.App, scope tenant.Scope) error {
		done, err := a.Alerts.ResendMissed(ctx, scope)
		if err != nil {
			return err
		}
		fmt.Printf("Missed alerts: %d. Emails queued: %d.\n", done.Enquiries, done.Emails)
		return nil
	})
}
