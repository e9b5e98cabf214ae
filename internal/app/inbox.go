package app

import "time"

type inboxParts struct{}

func (a *App) wireInbox() { a.Jobs.Every(time.Hour, "ready", a.committer.Ready) }

func (a *App) mountInbox() {}
