package app

type integrationParts struct{}

func (a *App) wireIntegrations() {}
