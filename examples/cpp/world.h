// The game: a gun at the origin, four targets and a boulder. It knows nothing of leadshot.
#pragma once

#include <array>
#include <cmath>

namespace world {

struct Vec {
  double x = 0, y = 0, z = 0;

  Vec operator+(Vec other) const { return {x + other.x, y + other.y, z + other.z}; }
  Vec operator-(Vec other) const { return {x - other.x, y - other.y, z - other.z}; }
  Vec operator*(double factor) const { return {x * factor, y * factor, z * factor}; }
  double Length() const { return std::hypot(x, y, z); }
};

struct Target {
  Vec position, velocity;

  Target After(double seconds) const { return {position + velocity * seconds, velocity}; }
};

struct Launch {
  double delay = 0;
  Vec position, velocity;
};

inline constexpr double kMuzzleSpeed = 60;
inline constexpr Vec kGravity{0, -9.81, 0};
inline constexpr double kLifetime = 3;
inline constexpr double kTargetRadius = 0.5;
inline constexpr Vec kBoulderCenter{-20, 0, 0};
inline constexpr double kBoulderRadius = 4;
// Short enough that a projectile cannot skip over a target.
inline constexpr double kFlightStep = 1.0 / 240;

inline constexpr std::array kTargets{
    Target{{40, 0, 0}, {0, 0, 5}},       // A runner.
    Target{{30, 20, -10}, {-4, 0, -8}},  // A drone.
    Target{{-30, 0, 0}, {}},             // Behind the boulder.
    Target{{100, 50, 0}, {90, 0, 0}},    // A jet that outruns the shot.
};

// Flies a projectile until it meets the target or the boulder, or expires.
inline bool Hits(const Launch& launch, const Target& target) {
  for (double age = 0; age < kLifetime; age += kFlightStep) {
    const Vec position = launch.position + launch.velocity * age + kGravity * (age * age / 2);
    if ((position - kBoulderCenter).Length() < kBoulderRadius) return false;
    if ((position - target.After(launch.delay + age).position).Length() < kTargetRadius) return true;
  }
  return false;
}

// The fallback: leads the target and allows for drop, blind to cover and range.
inline Launch LinearLead(const Target& target) {
  Vec aim = target.position;
  for (int pass = 0; pass < 3; ++pass) {
    const double time = aim.Length() / kMuzzleSpeed;
    aim = target.After(time).position - kGravity * (time * time / 2);
  }
  return {0, {}, aim * (kMuzzleSpeed / aim.Length())};
}

}  // namespace world
