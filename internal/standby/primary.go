package standby

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/google/uuid"

	"github.com/hotelierkit/enquiries/internal/fault"
)

// The primary's routes for its standby. Each takes the secret as a bearer token.
const (
	MirrorPath = "/api/standby/mirror"
	ReportPath = "/api/standby/report"
	CopiesPath = "/api/standby/copies"
)

const (
	callTimeout   = 10 * time.Second
	mirrorTimeout = time.Minute
	// maxUploadSilence includes the wait for a verdict. The primary stores the copy even so, and the next offer is a replay.
	maxUploadSilence = time.Minute
	maxAnswer        = 256 << 20
)

var errWrongSecret = errors.New("the primary does not accept this --standby-secret; start both with the same one")

var errBusy = errors.New("the primary answers 503 Service Unavailable")

// Verdict is the primary's last word on a parcel: a receipt, or why it is refused.
type Verdict struct {
	SubmissionKey uuid.UUID  `json:"submission_key"`
	Received      bool       `json:"received"`
	Refusal       fault.Code `json:"refusal,omitempty"`
}

// primary is the standby's way to call it.
type primary struct {
	url, secret string
	client      *http.Client
}

func newPrimary(url, secret string) primary {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = forwardsAtOnce
	return primary{url, secret, &http.Client{
		Transport: transport,
		// Neither the secret nor a guest's text goes anywhere but where the operator said.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// mirror returns nil when the primary's still has the given tag.
func (p primary) mirror(ctx context.Context, have string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, mirrorTimeout)
	defer cancel()
	return p.call(ctx, http.MethodGet, MirrorPath, http.Header{"If-None-Match": {have}}, http.NoBody, 0)
}

func (p primary) report(ctx context.Context, held Holdings) error {
	_, err := p.post(ctx, ReportPath, held)
	return err
}

// forward returns without an error only with a verdict on this very parcel.
func (p primary) forward(ctx context.Context, parcel Parcel, files io.Reader, size int64) (verdict Verdict, err error) {
	var answer []byte
	if size > 0 {
		answer, err = p.upload(ctx, parcel, files, size)
	} else {
		answer, err = p.post(ctx, CopiesPath, parcel)
	}
	if err != nil {
		return Verdict{}, err
	}
	if json.Unmarshal(answer, &verdict) != nil || verdict.SubmissionKey != parcel.SubmissionKey || !verdict.Received && verdict.Refusal == "" {
		return Verdict{}, errors.New("the primary's answer is no verdict on the copy")
	}
	return verdict, nil
}

func (p primary) post(ctx context.Context, path string, content any) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	body, err := json.Marshal(content)
	if err != nil {
		return nil, err
	}
	return p.call(ctx, http.MethodPost, path, http.Header{"Content-Type": {"application/json"}}, bytes.NewReader(body), int64(len(body)))
}

// upload may take any time for as long as it makes progress, so that no line is too slow for it.
func (p primary) upload(ctx context.Context, parcel Parcel, files io.Reader, size int64) ([]byte, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	watchdog := time.AfterFunc(maxUploadSilence, cancel)
	defer watchdog.Stop()
	text, err := json.Marshal(parcel)
	if err != nil {
		return nil, err
	}
	body := watched{io.MultiReader(bytes.NewReader(text), files), watchdog}
	return p.call(ctx, http.MethodPost, CopiesPath, http.Header{"Content-Type": {"application/octet-stream"}}, body, int64(len(text))+size)
}

// watched puts off its watchdog with every read.
type watched struct {
	reader   io.Reader
	watchdog *time.Timer
}

func (w watched) Read(p []byte) (int, error) {
	w.watchdog.Reset(maxUploadSilence)
	return w.reader.Read(p)
}

// call believes no answer that is not marked as ours, since a proxy or a maintenance page may say anything.
func (p primary) call(ctx context.Context, method, path string, header http.Header, body io.Reader, length int64) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, p.url+path, body)
	if err != nil {
		return nil, err
	}
	request.Header, request.ContentLength = header, length
	request.Header.Set("Authorization", "Bearer "+p.secret)
	response, err := p.client.Do(request)
	if err != nil {
		return nil, fmt.Errorf("the primary cannot be reached: %w", err)
	}
	defer response.Body.Close()

	switch status := response.StatusCode; {
	case response.Header.Get("X-App-Handled") == "":
		return nil, fmt.Errorf("%s answers %s, and not as a HotelierKit server; it is down, or --primary is wrong", p.url, response.Status)
	case status == http.StatusUnauthorized:
		return nil, errWrongSecret
	case status == http.StatusNotFound:
		return nil, fmt.Errorf("%s takes no standby; it is a standby itself or an older release, or --primary is wrong", p.url)
	case status == http.StatusServiceUnavailable:
		return nil, errBusy
	case status == http.StatusNotModified:
		return nil, nil
	case status >= http.StatusMultipleChoices:
		return nil, fmt.Errorf("the primary answers %s", response.Status)
	}
	return io.ReadAll(io.LimitReader(response.Body, maxAnswer))
}
