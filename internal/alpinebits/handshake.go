package alpinebits

import (
	"encoding/json"
	"encoding/xml"
	"slices"
)

const pingVersion = "8.000"

type pingRequest struct {
	XMLName  xml.Name `xml:"OTA_PingRQ"`
	EchoData string
}

type pingAnswer struct {
	XMLName xml.Name `xml:"http://www.opentravel.org/OTA/2003/05 OTA_PingRS"`
	outcome
	EchoData string `xml:",omitempty"`
}

// abilities is the JSON in which each side says what it can do.
type abilities struct {
	Versions []version `json:"versions"`
}

type version struct {
	Version string   `json:"version"`
	Actions []action `json:"actions"`
}

type action struct {
	Action string `json:"action"`
}

// handshake echoes what the client can do, and says which of it we can do too.
func handshake(document []byte) (pingAnswer, error) {
	var request pingRequest
	if err := decode(document, &request); err != nil {
		return pingAnswer{}, err
	}
	var theirs abilities
	if json.Unmarshal([]byte(request.EchoData), &theirs) != nil {
		return pingAnswer{outcome: failed(pingVersion, codeInvalidValue, "EchoData is not the JSON of a handshake")}, nil
	}

	shared, err := json.Marshal(theirs.sharedWithUs())
	answer := pingAnswer{outcome: succeeded(pingVersion), EchoData: request.EchoData}
	answer.Warnings = &warnings{notice{Type: typeAdvisory, Status: "ALPINEBITS_HANDSHAKE", Text: string(shared)}}
	return answer, err
}

// sharedWithUs names no action for acknowledging, since the standard makes that part of reading.
func (a abilities) sharedWithUs() abilities {
	shared := abilities{Versions: []version{}}
	for _, v := range a.Versions {
		v.Actions = slices.DeleteFunc(v.Actions, func(a action) bool {
			return a.Action != "action_OTA_Ping" && a.Action != "action_OTA_Read"
		})
		if slices.Contains(versions(), v.Version) && len(v.Actions) > 0 {
			shared.Versions = append(shared.Versions, v)
		}
	}
	return shared
}
