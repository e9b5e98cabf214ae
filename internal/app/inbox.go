package app

import (
	"github.com/hotelierkit/enquiries/internal/inbox"
	"github.com/hotelierkit/enquiries/internal/reply"
	"github.com/hotelierkit/enquiries/internal/web/dashboard"
)

type inboxParts struct {
	Inbox   *inbox.Service
	Replies *reply.Service
}

func (a *App) wireInbox() {
	a.Inbox, a.Replies = inbox.NewService(a.DB), reply.NewService(a.DB)
	a.Dispatcher.Index = append(a.Dispatcher.Index, inbox.Index)
	dashboard.Settings{Hotels: a.Hotels, BaseURL: a.Config.BaseURL}.Mount(a.Routes)
	dashboard.Form{Hotels: a.Hotels, Now: a.Config.Now}.Mount(a.Routes)
	dashboard.Replies{Replies: a.Replies}.Mount(a.Routes)
}

func (a *App) mountInbox() {
	dashboard.Inbox{Inbox: a.Inbox, Enquiries: a.Enquiries, Accounts: a.Accounts}.Mount(a.Routes)
	dashboard.Enquiry{
		Enquiries: a.Enquiries, Hotels: a.Hotels, Accounts: a.Accounts, Inbox: a.Inbox, Replies: a.Replies, Panels: a.panels,
	}.Mount(a.Routes)
}
