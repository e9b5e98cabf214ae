package main

import (
	"context"
	"os"

	"github.com/hotelierkit/enquiries/internal/app"
	"github.com/hotelierkit/enquiries/internal/export"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

type enquiryCommands struct {
	Export enquiryExportCommand `cmd:"" help:"Write a hotel's enquiries to standard output."`
}

type enquiryExportCommand struct {
	HotelArgs
	Format string `enum:"jsonl" default:"jsonl" help:"The format."`
}

func (c enquiryExportCommand) Run(ctx context.Context) error {
	return c.inHotel(ctx, c.Slug, func(a *app.App, scope tenant.Scope) error {
		return export.JSONLines(ctx, a.DB, scope, os.Stdout)
	})
}
