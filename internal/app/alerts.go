package app

type alertParts struct{}

func (a *App) wireAlerts() {}
