// The channel to leadshot, and the deadline of each call.
#pragma once

#include <grpcpp/grpcpp.h>

#include <chrono>
#include <cstdlib>
#include <memory>
#include <string>

#include "leadshot/v1/aim.grpc.pb.h"

namespace service {

inline std::string Setting(const char* name, const char* otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : otherwise;
}

// Open one and keep it: it reconnects by itself.
inline std::unique_ptr<leadshot::v1::AimService::Stub> Open() {
  grpc::ChannelArguments arguments;
  // By default the wait between attempts to reconnect grows to two minutes.
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 1000);
  return leadshot::v1::AimService::NewStub(grpc::CreateCustomChannel(
      Setting("LEADSHOT_SERVER", "127.0.0.1:50051"), grpc::InsecureChannelCredentials(), arguments));
}

// For a call that starts now.
inline std::chrono::system_clock::time_point Deadline() {
  using std::chrono::system_clock;
  static const std::chrono::duration<double> timeout{std::stod(Setting("LEADSHOT_TIMEOUT", "0.25"))};
  return system_clock::now() + std::chrono::duration_cast<system_clock::duration>(timeout);
}

}  // namespace service
