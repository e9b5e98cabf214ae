package app

func (a *App) wireOperations() {}
