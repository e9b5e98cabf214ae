package staff

import (
	"net/http"

	"github.com/a-h/templ"
	"github.com/gin-gonic/gin"

	"github.com/hotelierkit/enquiries/internal/account"
	"github.com/hotelierkit/enquiries/internal/alert"
	"github.com/hotelierkit/enquiries/internal/audit"
	"github.com/hotelierkit/enquiries/internal/flood"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/onboarding"
	"github.com/hotelierkit/enquiries/internal/onboarding/sheet"
	"github.com/hotelierkit/enquiries/internal/refusal"
	"github.com/hotelierkit/enquiries/internal/tenant"
	"github.com/hotelierkit/enquiries/internal/web/edge"
	view "github.com/hotelierkit/enquiries/views/staff"
	"github.com/hotelierkit/enquiries/views/ui"
)

// Hotels serves the list of hotels, the page that adds one, and each hotel's own.
type Hotels struct {
	Hotels     *hotel.Service
	Onboarding *onboarding.Service
	Accounts   *account.Service
	Alerts     *alert.Service
	Floods     *flood.Service
	Refusals   *refusal.Log
	Log        *audit.Log
	Servers    hotel.Servers
}

// Mount adds the routes.
func (h Hotels) Mount(r *edge.Routes) {
	r.Staff(http.MethodGet, "", h.list)
	r.Staff(http.MethodGet, "/add", h.showAdd)
	r.Staff(http.MethodPost, "/add", h.add)
	hotelRoute(r, h.Hotels, http.MethodGet, "", h.show)
	hotelRoute(r, h.Hotels, http.MethodPost, "/invite", h.invite)
	hotelRoute(r, h.Hotels, http.MethodPost, "/invitations/:id/withdraw", h.withdraw)
	hotelRoute(r, h.Hotels, http.MethodPost, "/recipients", h.setRecipients)
	hotelRoute(r, h.Hotels, http.MethodPost, "/test", h.sendTest)
	hotelRoute(r, h.Hotels, http.MethodPost, "/resend", h.resend)
}

func (h Hotels) list(c *gin.Context, _ tenant.Actor) error {
	filter := onboarding.Filter{Group: onboarding.Group(c.Query("show")), Query: c.Query("q"), After: c.Query("after")}
	page, err := h.Onboarding.Hotels(c.Request.Context(), filter)
	if err != nil {
		return err
	}
	return edge.Render(c, http.StatusOK, view.Hotels(filter, page))
}

func (h Hotels) showAdd(c *gin.Context, _ tenant.Actor) error { return edge.Refused(c, nil, view.Add) }

// add answers with a page rather than a redirect, because the invitation's link is stored nowhere.
func (h Hotels) add(c *gin.Context, actor tenant.Actor) error {
	typed := map[sheet.Column]string{}
	for _, column := range sheet.Columns() {
		typed[column] = c.PostForm(string(column))
	}
	added, link, err := h.Onboarding.Onboard(c.Request.Context(), actor, typed)
	if err != nil {
		return edge.Refused(c, err, view.Add)
	}
	return edge.Render(c, http.StatusCreated, view.Added(added, h.Servers, invited(h.Accounts, typed[sheet.OwnerEmail], link)))
}

func invited(accounts *account.Service, email, link string) view.Invited {
	return view.Invited{Email: email, Link: link, Mailed: accounts.CanMail()}
}

func (h Hotels) show(c *gin.Context, of subject) error { return h.page(c, of, view.Invited{}, nil) }

func (h Hotels) page(c *gin.Context, of subject, justInvited view.Invited, refusal error) (err error) {
	ctx := c.Request.Context()
	page := view.HotelPage{Hotel: of.Hotel, Servers: h.Servers, Invited: justInvited, CanMail: h.Alerts.CanSend()}
	if page.Summary, err = h.Onboarding.Summary(ctx, of.scope); err != nil {
		return err
	}
	if _, page.Forms, err = h.Hotels.GetWithForms(ctx, of.scope); err != nil {
		return err
	}
	if page.Owners, err = h.Accounts.Owners(ctx, of.scope); err != nil {
		return err
	}
	if page.Invitations, err = h.Accounts.Invitations(ctx, of.scope); err != nil {
		return err
	}
	if page.Failing, err = h.Alerts.FailingRecipientsOf(ctx, of.scope); err != nil {
		return err
	}
	if page.Floods, err = h.Floods.Of(ctx, of.scope); err != nil {
		return err
	}
	if page.Tests, err = h.Alerts.LastTest(ctx, of.scope); err != nil {
		return err
	}
	if page.Refusals, err = h.Refusals.OfHotel(ctx, of.scope); err != nil {
		return err
	}
	return edge.Refused(c, refusal, func(form ui.Form) templ.Component { return view.Hotel(form, page) })
}

func (h Hotels) invite(c *gin.Context, of subject) error {
	email := c.PostForm("email")
	link, err := h.Accounts.InviteOwner(c.Request.Context(), of.scope, account.Invitee{Email: email})
	return h.page(c, of, invited(h.Accounts, email, link), err)
}

func (h Hotels) withdraw(c *gin.Context, of subject) error {
	if err := h.Accounts.Withdraw(c.Request.Context(), of.scope, edge.PathID[account.Invitation](c)); err != nil {
		return err
	}
	return edge.Redirect(c, view.HotelPath(of.Slug), "console.withdrawn")
}

func (h Hotels) setRecipients(c *gin.Context, of subject) error {
	addresses := hotel.SplitAddresses(c.PostForm("alert_emails"))
	if err := h.Hotels.SetRecipients(c.Request.Context(), of.scope, addresses); err != nil {
		return h.page(c, of, view.Invited{}, err)
	}
	return edge.Redirect(c, view.HotelPath(of.Slug), "console.recipients_saved")
}

// sendTest first saves the addresses that come with it, so that it goes to those on the screen.
func (h Hotels) sendTest(c *gin.Context, of subject) error {
	if typed, sent := c.GetPostForm("alert_emails"); sent {
		if err := h.Hotels.SetRecipients(c.Request.Context(), of.scope, hotel.SplitAddresses(typed)); err != nil {
			return h.page(c, of, view.Invited{}, err)
		}
	}
	if err := h.Alerts.SendTest(c.Request.Context(), of.scope); err != nil {
		return err
	}
	if err := h.Log.Note(c.Request.Context(), of.scope, "console.tested"); err != nil {
		return err
	}
	return edge.Redirect(c, view.HotelPath(of.Slug), "console.test_sent")
}

func (h Hotels) resend(c *gin.Context, of subject) error {
	resent, err := h.Alerts.ResendMissed(c.Request.Context(), of.scope)
	if err != nil {
		return err
	}
	if resent.Enquiries == 0 {
		return edge.Redirect(c, view.HotelPath(of.Slug), "console.nothing_missed")
	}
	return edge.Redirect(c, view.HotelPath(of.Slug), "console.resent", "Count", resent.Enquiries)
}
