package edge

import (
	"cmp"

	"github.com/gin-gonic/gin"

	"github.com/hotelierkit/enquiries/internal/i18n"
)

const languageCookie = "hotelierkit_language"

// languageOf returns the language that a person has chosen, or else the browser's.
func languageOf(c *gin.Context, chosen string) string {
	return cmp.Or(i18n.Choose(i18n.DashboardLanguages(), chosen, c.GetHeader("Accept-Language")), i18n.English)
}

// rememberLanguage has the browser keep the person's language where it would ask for another.
func (v *visit) rememberLanguage(c *gin.Context) {
	if own := languageOf(c, v.session.User.Language); own != languageOf(c, v.cookie(c, languageCookie)) {
		v.setCookie(c, languageCookie, own, sessionCookieLife)
	}
}

// recallLanguage is for the page that says that the database, which knows the person, is away.
func (v *visit) recallLanguage(c *gin.Context) {
	c.Request = c.Request.WithContext(i18n.WithLanguage(c.Request.Context(), languageOf(c, v.cookie(c, languageCookie))))
}
