package aim

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	pb "leadshot/gen/leadshot/v1"
	"leadshot/world"
)

// Tally counts what came of each chance to shoot.
type Tally map[string]int

// Act fires or holds fire, as the result says.
func (t Tally) Act(result *pb.InterceptResult, target world.Target) error {
	if refusal := result.GetError(); refusal != nil {
		return fmt.Errorf("leadshot refused a request: %s", refusal.GetMessage())
	}
	response := result.GetResponse()
	switch response.GetOutcome() {
	case pb.Outcome_OUTCOME_HIT:
		shot := response.GetShot()
		t.fire("", target, world.Launch{
			Delay:    shot.GetLaunchTime(),
			Position: fromWire(shot.GetLaunchPosition()),
			Velocity: fromWire(shot.GetLaunchVelocity()),
		})
	case pb.Outcome_OUTCOME_BLOCKED:
		t["blocked by "+response.GetBlockedBy()]++
	case pb.Outcome_OUTCOME_UNREACHABLE, pb.Outcome_OUTCOME_EXPIRED:
		t["out of reach"]++
	case pb.Outcome_OUTCOME_OUT_OF_TRAVERSE:
		t["out of traverse"]++
	default: // ITERATION_LIMIT, or an outcome newer than these stubs.
		t["undecided"]++
	}
	return nil
}

// FallBack fires without the service.
func (t Tally) FallBack(target world.Target) {
	t.fire("fallback ", target, world.LinearLead(target))
}

func (t Tally) fire(prefix string, target world.Target, launch world.Launch) {
	if launch.Hits(target) {
		t[prefix+"hit"]++
	} else {
		t[prefix+"miss"]++
	}
}

// Report prints the counts, and fails if a shot from the service missed.
func (t Tally) Report() error {
	for _, event := range slices.Sorted(maps.Keys(t)) {
		fmt.Printf("%s: %d\n", event, t[event])
	}
	if t["miss"] > 0 {
		return errors.New("a shot from leadshot missed")
	}
	return nil
}
