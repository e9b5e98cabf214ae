package app

func (a *App) wireGuest() {}
