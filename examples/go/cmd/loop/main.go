// Loop is a game loop that asks for one batch of shots a tick. It fails if one of them misses.
package main

import (
	"context"
	"fmt"
	"log"
	"time"

	"google.golang.org/grpc/status"

	"leadshot/aim"
	pb "leadshot/gen/leadshot/v1"
	"leadshot/world"
)

const ticks = 21

func main() {
	if err := play(); err != nil {
		log.Fatal(err)
	}
}

func play() error {
	service, err := aim.Open()
	if err != nil {
		return err
	}
	defer service.Close()

	tally := aim.Tally{}
	var roundTrip time.Duration
	var launchTime float64
	clock := time.Tick(time.Second / world.TicksPerSecond)
	for tick := range ticks {
		<-clock
		var targets []world.Target
		if tick > 0 { // Nothing is in sight on the first tick.
			for _, target := range world.Targets {
				targets = append(targets, target.After(float64(tick)/world.TicksPerSecond))
			}
		}

		started := time.Now()
		results, err := ask(service, targets, roundTrip)
		if err != nil {
			log.Printf("tick %d: %v", tick, status.Code(err))
			for _, target := range targets {
				tally.FallBack(target)
			}
			continue
		}
		roundTrip = time.Since(started)
		if len(results) > 0 {
			launchTime = results[0].GetResponse().GetShot().GetLaunchTime()
		}
		for i, result := range results {
			if err := tally.Act(result, targets[i]); err != nil {
				return err
			}
		}
	}

	err = tally.Report()
	fmt.Printf("last launch time: %.0f us\n", launchTime*1e6)
	return err
}

func ask(service *aim.Service, targets []world.Target, roundTrip time.Duration) ([]*pb.InterceptResult, error) {
	batch := &pb.InterceptBatchRequest{Surroundings: aim.Surroundings()}
	for _, t := range targets {
		target := &pb.Target{Position: aim.ToWire(t.Position), Velocity: aim.ToWire(t.Velocity)}
		batch.Requests = append(batch.Requests, aim.Request(target, roundTrip))
	}
	ctx, cancel := context.WithTimeout(context.Background(), service.Deadline)
	defer cancel()
	response, err := service.InterceptBatch(ctx, batch)
	return response.GetResults(), err
}
