package install

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"kedge/internal/host"
)

// wiringFor returns a host's subscriptions. Tool events go to the server unless
// something stands in the way. obstacle is what does in the host's settings, or "".
func (p *Plan) wiringFor(h host.Host, obstacle string) []host.Wire {
	if p.ProcessHooks {
		return processWiring(h)
	}
	if obstacle == "" {
		obstacle = p.tooOld(h)
	}
	if obstacle != "" {
		p.note("%s will start kedge for each tool call, which is slower than asking its server: %s.", h.Title, obstacle)
		return processWiring(h)
	}
	return residentWiring(h)
}

func processWiring(h host.Host) []host.Wire { return slices.Concat(h.Wiring(), h.WakeWiring()) }

func residentWiring(h host.Host) []host.Wire {
	return slices.Concat(h.ResidentWiring(), h.WakeWiring())
}

// tooOld says so if the host on PATH is older than the route needs, and otherwise
// returns "". A host that is not on PATH, or is a development build, is taken to be new.
func (m Machine) tooOld(h host.Host) string {
	version, asked := m.versions[h.Name]
	if !asked {
		output, _ := runInScratch(context.Background(), nil, h.Name, "--version") // No output tells no version.
		version = releaseIn(output)
		m.versions[h.Name] = version
	}
	if version == "" || slices.Compare(versionNumbers(version), versionNumbers(h.Resident.Since)) >= 0 {
		return ""
	}
	return fmt.Sprintf("it is version %s, and that takes %s", version, h.Resident.Since)
}

// releaseIn returns the first word of text that is a version such as 1.2.3, or "".
func releaseIn(text string) string {
	for word := range strings.FieldsSeq(text) {
		if len(versionNumbers(word)) == 3 {
			return word
		}
	}
	return ""
}

// versionNumbers returns the parts of a version, or nil unless all are numbers.
func versionNumbers(version string) []int {
	var numbers []int
	for part := range strings.SplitSeq(version, ".") {
		n, err := strconv.Atoi(part)
		if err != nil {
			return nil
		}
		numbers = append(numbers, n)
	}
	return numbers
}
