package dashboard

import (
	"net/http"

	"github.com/gin-gonic/gin"

	"github.com/hotelierkit/enquiries/internal/web/edge"
	"github.com/hotelierkit/enquiries/static"
)

// MountHomeScreen adds what lets a phone install the dashboard and open the add page with no signal.
func MountHomeScreen(r *edge.Routes) {
	r.Public(http.MethodGet, "/manifest.webmanifest", webManifest)
	// A worker's reach is the folder that it is served from.
	r.Public(http.MethodGet, "/service-worker.js", serviceWorker)
}

func webManifest(c *gin.Context) error {
	icon := func(file, sizes, purpose string) gin.H {
		return gin.H{"src": static.Path(file), "sizes": sizes, "type": "image/png", "purpose": purpose}
	}
	c.Header("Cache-Control", "no-cache")
	c.Header("Content-Type", "application/manifest+json")
	c.JSON(http.StatusOK, gin.H{
		"name":             "HotelierKit Enquiries",
		"short_name":       "HotelierKit",
		"start_url":        "/",
		"display":          "standalone",
		"background_color": "#f7f6f3",
		"theme_color":      "#ffffff",
		"icons": []gin.H{
			icon("img/icon-192.png", "192x192", "any"),
			icon("img/icon-512.png", "512x512", "any"),
			icon("img/icon-512.png", "512x512", "maskable"),
		},
	})
	return nil
}

func serviceWorker(c *gin.Context) error {
	script, _ := static.Open("js/service-worker.js")
	c.Header("Cache-Control", "no-cache")
	script.ServeHTTP(c.Writer, c.Request)
	return nil
}
