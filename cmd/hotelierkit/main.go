// Command hotelierkit runs and administers HotelierKit Enquiries.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"
)

type commands struct {
	Serve   serveCommand    `cmd:"" set:"listen=127.0.0.1:8080" help:"Run the server: the enquiry API, the widget, the dashboard and the alerts."`
	Standby standbyCommands `cmd:"" set:"listen=127.0.0.1:8090" help:"Run a standby, which keeps guests' enquiries while the server is away. It needs no further command."`
	Migrate migrateCommand  `cmd:"" help:"Bring the database's schema up to date. Every other command that uses it does that too, except backup."`
	Hotel   hotelCommands   `cmd:"" help:"Add, import and list hotels, and close or reopen their forms."`
	Form    formCommands    `cmd:"" help:"Add, list, close and reopen a hotel's forms."`
	User    userCommands    `cmd:"" help:"Add and list the people who can sign in."`
	Enquiry enquiryCommands `cmd:"" help:"Export a hotel's enquiries."`
	Alert   alertCommands   `cmd:"" help:"Resend alerts."`
	Mail    mailCommands    `cmd:"" help:"Test the mail relay."`
	Key     keyCommands     `cmd:"" help:"Make API keys for REST and AlpineBits."`
	Webhook webhookCommands `cmd:"" help:"Send a hotel's events to another system."`
	Backup  backupCommand   `cmd:"" help:"Write the installation to a file, while the server runs or not. It does not migrate first."`
	Restore restoreCommand  `cmd:"" help:"Load a backup into an empty database or schema, and migrate it."`
	Version versionCommand  `cmd:"" help:"Print the version."`
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once

	command := kong.Parse(&commands{},
		kong.Name("hotelierkit"),
		kong.Description("HotelierKit Enquiries makes sure that a hotel never loses an enquiry. To look around, run: hotelierkit serve --demo"),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.BindTo(ctx, (*context.Context)(nil)))
	if err := command.Run(); err != nil {
		fmt.Fprintln(os.Stderr, "hotelierkit:", err)
		os.Exit(1)
	}
}
