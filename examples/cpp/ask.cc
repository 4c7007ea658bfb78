// Answers each line of standard input, an InterceptRequest in JSON, with a line of JSON.

#include <google/protobuf/util/json_util.h>

#include <iostream>
#include <stdexcept>
#include <string>

#include "service.h"

namespace {

namespace pb = leadshot::v1;
namespace json = google::protobuf::util;

void Check(const auto& status) {
  if (!status.ok()) throw std::invalid_argument(status.ToString());
}

void Print(const google::protobuf::Message& message) {
  std::string text;
  Check(json::MessageToJsonString(message, &text));
  std::cout << text << '\n';
}

}  // namespace

int main() {
  const auto stub = service::Open();
  for (std::string line; std::getline(std::cin, line);) {
    pb::InterceptRequest request;
    Check(json::JsonStringToMessage(line, &request));

    grpc::ClientContext context;
    context.set_deadline(service::Deadline());
    pb::InterceptResponse response;
    const grpc::Status status = stub->Intercept(&context, request, &response);
    if (status.ok()) {
      Print(response);
    } else {
      pb::RequestError refusal;
      refusal.set_code(status.error_code());
      refusal.set_message(status.error_message());
      Print(refusal);
    }
  }
}
