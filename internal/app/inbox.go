package app

import (
	"time"

	"github.com/hotelierkit/enquiries/internal/inbox"
)

type inboxParts struct{ Inbox *inbox.Service }

func (a *App) wireInbox() {
	a.Inbox = inbox.NewService(a.DB)
	a.Dispatcher.Index = append(a.Dispatcher.Index, inbox.Index)
	a.Jobs.Every(time.Hour, "ready", a.committer.Ready)
}

func (a *App) mountInbox() {}
