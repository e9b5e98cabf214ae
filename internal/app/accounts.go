package app

type accountParts struct{}

func (a *App) wireAccounts() {}
