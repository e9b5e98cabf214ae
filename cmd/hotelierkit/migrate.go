package main

import (
	"context"
	"fmt"

	"github.com/hotelierkit/enquiries/internal/app"
)

type migrateCommand struct{ DatabaseFlags }

func (c migrateCommand) Run(ctx context.Context) error {
	return c.withApp(ctx, func(a *app.App) error {
		fmt.Printf("The schema is at version %d.\n", a.SchemaVersion)
		return nil
	})
}
