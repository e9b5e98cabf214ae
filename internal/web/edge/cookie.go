package edge

import (
	"encoding/base64"
	"net/http"
	"time"

	"github.com/gin-gonic/gin"

	"github.com/hotelierkit/enquiries/internal/account"
)

const (
	sessionCookie = "hotelierkit_session"
	flashCookie   = "hotelierkit_flash"

	// The server decides when a sign-in ends. This is the longest that browsers keep a cookie.
	sessionCookieLife = 400 * 24 * time.Hour
	flashCookieLife   = time.Minute
)

// Token is the sign-in that the browser presented, valid or not.
func Token(c *gin.Context) account.Token { return account.Token(visitOf(c).cookie(c, sessionCookie)) }

// SetToken has the browser keep a sign-in, or forget it when token is empty.
func SetToken(c *gin.Context, token account.Token) {
	visitOf(c).setCookie(c, sessionCookie, string(token), sessionCookieLife)
}

func (g *gate) setFlash(c *gin.Context, text string) {
	g.setCookie(c, flashCookie, base64.RawURLEncoding.EncodeToString([]byte(text)), flashCookieLife)
}

// takeFlash returns what the previous request left to be said, once.
func (g *gate) takeFlash(c *gin.Context) string {
	encoded := g.cookie(c, flashCookie)
	if encoded == "" {
		return ""
	}
	g.setFlash(c, "")
	text, _ := base64.RawURLEncoding.DecodeString(encoded)
	return string(text)
}

func (g *gate) cookie(c *gin.Context, name string) string {
	value, _ := c.Cookie(g.cookieName(name))
	return value
}

// setCookie uses Lax rather than Strict, so that a link in an email arrives signed in.
func (g *gate) setCookie(c *gin.Context, name, value string, life time.Duration) {
	if value == "" {
		life = -time.Second
	}
	http.SetCookie(c.Writer, &http.Cookie{
		Name: g.cookieName(name), Value: value, Path: "/", MaxAge: int(life.Seconds()),
		HttpOnly: true, Secure: g.https, SameSite: http.SameSiteLaxMode,
	})
}

// cookieName has, on https, the prefix with which no sibling domain can set the cookie.
func (g *gate) cookieName(name string) string {
	if g.https {
		return "__Host-" + name
	}
	return name
}
