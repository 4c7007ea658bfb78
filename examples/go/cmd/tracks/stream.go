package main

import (
	"context"
	"errors"
	"io"
	"time"

	"leadshot/aim"
	pb "leadshot/gen/leadshot/v1"
)

// How many observations a new stream is given, so that it can aim at once.
const replayed = 2 * warmUpTicks

// trackStream is an InterceptStream, for one track, that outlives its connections.
// The server's memory ends with each stream, so this keeps what a new one must be told.
type trackStream struct {
	service *aim.Service
	recent  []*pb.Observation
	stream  pb.AimService_InterceptStreamClient // Nil while there is none.
	cancel  context.CancelFunc
}

// exchange sends one tick and waits for its answer. After an error, the next call reconnects.
func (s *trackStream) exchange(tick *pb.InterceptStreamRequest) (*pb.InterceptStreamResponse, error) {
	if len(tick.Forget) > 0 {
		s.recent = nil
	}
	s.recent = append(s.recent, tick.Observations...)
	s.recent = s.recent[max(0, len(s.recent)-replayed):]

	response, err := s.send(tick)
	if err != nil {
		s.close()
	}
	return response, err
}

func (s *trackStream) send(tick *pb.InterceptStreamRequest) (*pb.InterceptStreamResponse, error) {
	var ctx context.Context
	if s.stream == nil {
		ctx, s.cancel = context.WithCancel(context.Background())
	}
	// A gRPC deadline would limit the whole stream, so a timer limits each tick.
	defer time.AfterFunc(s.service.Deadline, s.cancel).Stop()

	if s.stream == nil {
		stream, err := s.service.InterceptStream(ctx)
		if err != nil {
			return nil, err
		}
		s.stream = stream
		tick.Surroundings, tick.Observations = aim.Surroundings(), s.recent
	}
	// Send says only EOF when the stream has ended. Recv says why.
	if err := s.stream.Send(tick); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	return s.stream.Recv()
}

func (s *trackStream) close() {
	if s.cancel != nil {
		s.cancel()
	}
	s.stream = nil
}
