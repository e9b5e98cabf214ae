package restapi_test

// These are the Go examples of docs/integrations.md, word for word.

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

// poll hands over all that changed after cursor ("" at first), and returns the cursor for next time.
func poll(address, key, cursor string, store func(json.RawMessage)) (string, error) {
	for {
		request, _ := http.NewRequest(http.MethodGet, address+"?cursor="+cursor, nil)
		request.Header.Set("Authorization", "Bearer "+key)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			return cursor, err
		}
		var page struct {
			Data   []json.RawMessage `json:"data"`
			Next   *string           `json:"next_cursor"`
			Resume string            `json:"resume_cursor"`
		}
		err = json.NewDecoder(response.Body).Decode(&page)
		response.Body.Close()
		if err != nil || response.StatusCode != http.StatusOK {
			return cursor, errors.Join(errors.New(response.Status), err)
		}
		for _, item := range page.Data {
			store(item)
		}
		if cursor = page.Resume; page.Next == nil {
			return cursor, nil
		}
	}
}

func receive(secret string, handle func(id string, event []byte)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(io.LimitReader(r.Body, 4<<20))
		verifier, err := standardwebhooks.NewWebhook(secret)
		if err != nil || verifier.Verify(body, r.Header) != nil {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		handle(r.Header.Get("webhook-id"), body)
	}
}
