// Ask answers each line of standard input, an InterceptRequest in JSON, with a line of JSON.
package main

import (
	"bufio"
	"context"
	"fmt"
	"log"
	"os"

	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"

	"leadshot/aim"
	pb "leadshot/gen/leadshot/v1"
)

func main() {
	if err := answerAll(); err != nil {
		log.Fatal(err)
	}
}

func answerAll() error {
	service, err := aim.Open()
	if err != nil {
		return err
	}
	defer service.Close()

	lines := bufio.NewScanner(os.Stdin)
	for lines.Scan() {
		text, err := answer(service, lines.Bytes())
		if err != nil {
			return err
		}
		fmt.Printf("%s\n", text)
	}
	return lines.Err()
}

func answer(service *aim.Service, line []byte) ([]byte, error) {
	var request pb.InterceptRequest
	if err := protojson.Unmarshal(line, &request); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), service.Deadline)
	defer cancel()
	response, err := service.Intercept(ctx, &request)
	if err != nil {
		refusal := status.Convert(err)
		return protojson.Marshal(&pb.RequestError{Code: int32(refusal.Code()), Message: refusal.Message()})
	}
	return protojson.Marshal(response)
}
