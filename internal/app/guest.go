package app

import "github.com/hotelierkit/enquiries/internal/web/guest"

func (a *App) wireGuest() {
	handler := guest.New(a.Hotels, a.Config.Now, a.Config.Log)
	handler.Mount(a.Routes)
	a.onClose(handler.Close)
}
