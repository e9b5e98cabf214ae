package account

import (
	"net/netip"
	"strings"
)

// Client is the browser that a request came from.
type Client struct {
	Address   netip.Addr
	UserAgent string
}

// network is what one subscriber controls: an IPv4 address, or an IPv6 /64.
func (c Client) network() string {
	if prefix, err := c.Address.Unmap().Prefix(64); err == nil {
		return prefix.String()
	}
	return c.Address.Unmap().String()
}

// device is enough for a person to tell their sign-ins apart, such as "Safari, iPhone".
func (c Client) device() string {
	// Each browser also claims to be those after it.
	browser := c.firstOf("Edg", "Edge", "OPR/", "Opera", "SamsungBrowser", "Samsung Internet",
		"Firefox", "Firefox", "FxiOS", "Firefox", "CriOS", "Chrome", "Chrome", "Chrome", "Safari", "Safari")
	system := c.firstOf("iPhone", "iPhone", "iPad", "iPad", "Android", "Android",
		"Windows", "Windows", "CrOS", "ChromeOS", "Mac OS", "Mac", "Linux", "Linux")
	return strings.Trim(browser+", "+system, ", ")
}

func (c Client) firstOf(markersAndNames ...string) string {
	for i := 0; i < len(markersAndNames); i += 2 {
		if strings.Contains(c.UserAgent, markersAndNames[i]) {
			return markersAndNames[i+1]
		}
	}
	return ""
}
