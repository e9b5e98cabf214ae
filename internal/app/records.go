package app

type recordParts struct{}

func (a *App) wireRecords() {}
