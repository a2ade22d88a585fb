// The HTTP side: the routes under /lab/ that steer the simulator, and what happens to requests on the wire.

package main

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/vmware/govmomi/simulator"
)

// Knobs are replaced as a whole by POST /lab/knobs. simulator.py says what each does.
type Knobs struct {
	GuestAddress   string            `json:"guest_address"`
	FreeLicence    bool              `json:"free_licence"`
	FailTasks      map[string]string `json:"fail_tasks"`
	TaskDelayMs    map[string]int    `json:"task_delay_ms"`
	LoseAnswers    []string          `json:"lose_answers"`
	Disconnected   []string          `json:"disconnected"`
	Maintenance    []string          `json:"maintenance"`
	IgnoreShutdown bool              `json:"ignore_shutdown"`
	MisplacePmem   bool              `json:"misplace_pmem"`
	NoVmotion      []string          `json:"no_vmotion"`
	CheckErrors    []string          `json:"check_errors"`
	CheckWarnings  []string          `json:"check_warnings"`
	Uncancelable   bool              `json:"uncancelable"`
	Forget         []string          `json:"forget"`
	ClockAheadS    int               `json:"clock_ahead_s"`
}

type Call struct {
	Method string `json:"method"`
	Body   string `json:"body"`
}

type Lab struct {
	model  *simulator.Model
	mutex  sync.Mutex
	knobs  Knobs
	calls  []Call
	logins map[string]bool // by cookie: whether it has expired
}

const keptCalls = 1000

var methodName = regexp.MustCompile(`Body>\s*<(?:\w+:)?(\w+)`)

func (lab *Lab) currentKnobs() Knobs {
	lab.mutex.Lock()
	defer lab.mutex.Unlock()
	return lab.knobs
}

func (lab *Lab) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if strings.HasPrefix(r.URL.Path, "/lab/") {
		lab.steer(w, r)
		return
	}
	if r.URL.Path == "/pbm/sdk" { // where a real vCenter has it
		r.URL.Path = "/pbm"
	}
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body))
	if match := methodName.FindSubmatch(body); match != nil {
		lab.note(r, Call{string(match[1]), string(body)})
		if slices.Contains(lab.currentKnobs().LoseAnswers, string(match[1])) {
			lab.model.Service.ServeMux.ServeHTTP(httptest.NewRecorder(), r)
			panic(http.ErrAbortHandler) // closes the connection
		}
	}
	lab.model.Service.ServeMux.ServeHTTP(w, r)
}

func (lab *Lab) note(r *http.Request, call Call) {
	lab.mutex.Lock()
	defer lab.mutex.Unlock()
	if call.Method == "Login" {
		call.Body = ""
	}
	if !strings.HasPrefix(call.Method, "Retrieve") {
		lab.calls = append(lab.calls[max(0, len(lab.calls)-keptCalls):], call)
	}
	if cookie := r.Header.Get("Cookie"); lab.logins[cookie] {
		r.Header.Del("Cookie")
	} else if cookie != "" {
		lab.logins[cookie] = false
	}
}

func (lab *Lab) steer(w http.ResponseWriter, r *http.Request) {
	user := lab.model.Service.Listen.User
	wanted, _ := user.Password()
	if name, password, _ := r.BasicAuth(); name != user.Username() || password != wanted {
		http.Error(w, "wrong user name or password", http.StatusUnauthorized)
		return
	}
	lab.mutex.Lock()
	defer lab.mutex.Unlock()
	switch r.URL.Path {
	case "/lab/knobs":
		var knobs Knobs
		decoder := json.NewDecoder(r.Body)
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&knobs); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		lab.knobs = knobs
		delayTasks(knobs.TaskDelayMs)
	case "/lab/expire-logins":
		for cookie := range lab.logins {
			lab.logins[cookie] = true
		}
	case "/lab/take-calls":
		_ = json.NewEncoder(w).Encode(append([]Call{}, lab.calls...))
		lab.calls = nil
	default:
		http.NotFound(w, r)
	}
}
