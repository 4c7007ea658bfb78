// A game loop that asks for one batch of shots a tick. It fails if one of them misses.

#include <chrono>
#include <cmath>
#include <iostream>
#include <map>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include "service.h"
#include "world.h"

namespace {

namespace pb = leadshot::v1;
using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr Seconds kTick{1.0 / 30};
constexpr int kTicks = 21;

void ToWire(world::Vec v, pb::Vec3* wire) {
  wire->set_x(v.x);
  wire->set_y(v.y);
  wire->set_z(v.z);
}

world::Vec FromWire(const pb::Vec3& v) { return {v.x(), v.y(), v.z()}; }

pb::InterceptBatchRequest Batch(const std::vector<world::Target>& targets, Seconds delay) {
  pb::InterceptBatchRequest batch;
  pb::Obstacle* boulder = batch.mutable_surroundings()->add_obstacles();
  boulder->set_id("boulder");
  ToWire(world::kBoulderCenter, boulder->mutable_sphere()->mutable_center());
  boulder->mutable_sphere()->set_radius(world::kBoulderRadius);

  for (const world::Target& target : targets) {
    pb::InterceptRequest* request = batch.add_requests();
    request->mutable_shooter()->set_delay(delay.count());
    ToWire(target.position, request->mutable_target()->mutable_position());
    ToWire(target.velocity, request->mutable_target()->mutable_velocity());
    pb::ProjectileSpec* projectile = request->mutable_projectile();
    projectile->set_speed(world::kMuzzleSpeed);
    projectile->set_lifetime(world::kLifetime);
    ToWire(world::kGravity, projectile->mutable_gravity());
  }
  return batch;
}

// Fires or holds fire, and says what came of it.
std::string Act(const pb::InterceptResult& result, const world::Target& target) {
  if (result.has_error()) {
    throw std::invalid_argument("leadshot refused a request: " + result.error().message());
  }
  const pb::Shot& shot = result.response().shot();
  switch (result.response().outcome()) {
    case pb::OUTCOME_HIT: {
      const world::Launch launch{shot.launch_time(), FromWire(shot.launch_position()),
                                 FromWire(shot.launch_velocity())};
      return world::Hits(launch, target) ? "hit" : "miss";
    }
    case pb::OUTCOME_BLOCKED:
      return "blocked by " + result.response().blocked_by();
    case pb::OUTCOME_UNREACHABLE:
    case pb::OUTCOME_EXPIRED:
      return "out of reach";
    case pb::OUTCOME_OUT_OF_TRAVERSE:
      return "out of traverse";
    default:  // ITERATION_LIMIT, or an outcome newer than these stubs.
      return "undecided";
  }
}

std::string FallBack(const world::Target& target) {
  return world::Hits(world::LinearLead(target), target) ? "fallback hit" : "fallback miss";
}

}  // namespace

int main() {
  const auto stub = service::Open();
  std::map<std::string, int> tally;
  Seconds round_trip{0};
  double launch_time = 0;

  for (int tick = 0; tick < kTicks; ++tick) {
    const Clock::time_point started = Clock::now();
    std::vector<world::Target> targets;
    for (const world::Target& target : world::kTargets) {
      // Nothing is in sight on the first tick.
      if (tick > 0) targets.push_back(target.After(tick * kTick.count()));
    }

    grpc::ClientContext context;
    context.set_deadline(service::Deadline());
    pb::InterceptBatchResponse response;
    const grpc::Status status = stub->InterceptBatch(&context, Batch(targets, round_trip), &response);
    if (status.ok()) {
      round_trip = Clock::now() - started;
      if (!targets.empty()) launch_time = response.results(0).response().shot().launch_time();
      int index = 0;
      for (const world::Target& target : targets) ++tally[Act(response.results(index++), target)];
    } else {
      std::cerr << "tick " << tick << ": " << status.error_message() << '\n';
      for (const world::Target& target : targets) ++tally[FallBack(target)];
    }
    std::this_thread::sleep_until(started + kTick);
  }

  for (const auto& [event, count] : tally) std::cout << event << ": " << count << '\n';
  std::cout << "last launch time: " << std::lround(launch_time * 1e6) << " us\n";
  return tally.contains("miss") ? 1 : 0;
}
