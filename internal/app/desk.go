package app

type deskParts struct{}

func (a *App) wireDesk() {}
