package example;

import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.Scanner;
import leadshot.v1.InterceptRequest;
import leadshot.v1.RequestError;

/** Answers each line of standard input, an InterceptRequest in JSON, with a line of JSON. */
final class Ask {
  private Ask() {}

  public static void main(String[] args) throws IOException {
    JsonFormat.Printer printer = JsonFormat.printer().omittingInsignificantWhitespace();
    try (Service service = new Service();
        Scanner lines = new Scanner(System.in, StandardCharsets.UTF_8)) {
      while (lines.hasNextLine()) {
        InterceptRequest.Builder request = InterceptRequest.newBuilder();
        JsonFormat.parser().merge(lines.nextLine(), request);
        System.out.println(printer.print(answer(service, request.build())));
      }
    }
  }

  private static Message answer(Service service, InterceptRequest request) {
    try {
      return service.stub().intercept(request);
    } catch (StatusRuntimeException error) {
      Status status = error.getStatus();
      return RequestError.newBuilder()
          .setCode(status.getCode().value())
          .setMessage(Objects.toString(status.getDescription(), ""))
          .build();
    }
  }
}
