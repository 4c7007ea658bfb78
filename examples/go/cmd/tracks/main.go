// Tracks streams a runner's positions, and lets leadshot work out where it is going. It plays
// until interrupted, through restarts of the server, and fails if a shot from leadshot missed.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/signal"
	"syscall"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"leadshot/aim"
	pb "leadshot/gen/leadshot/v1"
	"leadshot/world"
)

const (
	track = "runner"
	// The runner respawns this often.
	lifeTicks = 10 * world.TicksPerSecond
	// How long to watch a new runner before shooting at it.
	warmUpTicks = 2 * world.TicksPerSecond
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if err := play(ctx); err != nil {
		log.Fatal(err)
	}
}

func play(ctx context.Context) error {
	service, err := aim.Open()
	if err != nil {
		return err
	}
	defer service.Close()
	stream := trackStream{service: service}
	defer stream.close()

	tally := aim.Tally{}
	var roundTrip time.Duration
	var state string
	enter := func(next string) {
		if next != state {
			state = next
			log.Print(state)
		}
	}
	clock := time.Tick(time.Second / world.TicksPerSecond)
	for tick := uint64(0); ctx.Err() == nil; tick++ {
		<-clock
		runner := world.Runner.After(float64(tick%lifeTicks) / world.TicksPerSecond)
		request := describe(tick, runner, roundTrip)

		started := time.Now()
		response, err := stream.exchange(request)
		if err == nil {
			roundTrip = time.Since(started)
			err = firstError(response)
		}
		switch {
		case status.Code(err) == codes.InvalidArgument:
			return fmt.Errorf("leadshot refused a tick: %w", err)
		case len(request.Requests) == 0:
			enter("watching")
		case err != nil:
			enter("falling back: " + status.Code(err).String())
			tally.FallBack(runner)
		default:
			enter("aiming by track")
			if err := tally.Act(response.Results[0], runner); err != nil {
				return err
			}
		}
	}
	return tally.Report()
}

// describe gives the runner's position, never its velocity.
func describe(tick uint64, runner world.Target, roundTrip time.Duration) *pb.InterceptStreamRequest {
	request := &pb.InterceptStreamRequest{
		Tick: tick,
		Observations: []*pb.Observation{
			{Track: track, Time: float64(tick) / world.TicksPerSecond, Position: aim.ToWire(runner.Position)},
		},
	}
	switch age := tick % lifeTicks; {
	case age == 0:
		// Or the jump back to the start would be taken for movement.
		request.Forget = []string{track}
	case age >= warmUpTicks:
		target := &pb.Target{
			Radius: world.TargetRadius,
			Motion: &pb.Target_History{History: &pb.History{Up: &pb.Vec3{Y: 1}, Track: track}},
		}
		request.Requests = []*pb.InterceptRequest{aim.Request(target, roundTrip)}
	}
	return request
}

// firstError reports a tick that was shed or partly refused, which leaves the stream open.
func firstError(response *pb.InterceptStreamResponse) error {
	if len(response.Errors) == 0 {
		return nil
	}
	return status.Error(codes.Code(response.Errors[0].Code), response.Errors[0].Message)
}
