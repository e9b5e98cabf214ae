package app

type staffParts struct{}

func (a *App) wireStaff() {}
