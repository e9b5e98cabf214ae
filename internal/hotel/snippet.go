package hotel

import (
	"fmt"
	"html"

	"github.com/hotelierkit/enquiries/internal/contact"
	"github.com/hotelierkit/enquiries/internal/i18n"
)

// HostedLink returns the address of the hotel's form on our own site.
func HostedLink(baseURL string, h Hotel) string { return baseURL + "/enquire/" + h.Slug }

// Snippet returns the markup that puts the form on the hotel's site. What stands
// inside the element is what a guest sees when the script cannot run.
func Snippet(baseURL string, h Hotel) string {
	link := func(href, text string) string {
		return fmt.Sprintf("    <a href=\"%s\">%s</a>", html.EscapeString(href), html.EscapeString(text))
	}
	fallback := link(HostedLink(baseURL, h), i18n.For(h.Language).T("form.title")) + " ·\n" +
		link(contact.MailtoLink(h.Contact.Email, "", ""), h.Contact.Email)
	if tel := contact.TelLink(h.Contact.Phone, h.Country); tel != "" {
		fallback += " ·\n" + link(tel, h.Contact.Phone)
	}
	return fmt.Sprintf(`<hotelierkit-form hotel="%s" api="%[2]s">
  <p>
%s
  </p>
</hotelierkit-form>
<script src="%[2]s/widget/v1.js" async></script>`, h.Slug, baseURL, fallback)
}
