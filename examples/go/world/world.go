// Package world is the game: a gun at the origin, four targets and a boulder.
// It knows nothing of leadshot.
package world

import "math"

// Vec is a position, velocity or acceleration.
type Vec struct{ X, Y, Z float64 }

// Plus returns v + factor * other.
func (v Vec) Plus(other Vec, factor float64) Vec {
	return Vec{v.X + other.X*factor, v.Y + other.Y*factor, v.Z + other.Z*factor}
}

// Distance returns how far v is from other.
func (v Vec) Distance(other Vec) float64 {
	return math.Hypot(math.Hypot(v.X-other.X, v.Y-other.Y), v.Z-other.Z)
}

// Target moves at a constant velocity.
type Target struct{ Position, Velocity Vec }

// After returns the target as it will be some seconds later.
func (t Target) After(seconds float64) Target {
	return Target{t.Position.Plus(t.Velocity, seconds), t.Velocity}
}

// Launch is when, where and how fast a projectile starts.
type Launch struct {
	Delay              float64
	Position, Velocity Vec
}

// The rules, in metres and seconds.
const (
	TicksPerSecond = 30
	MuzzleSpeed    = 60.0
	Lifetime       = 3.0
	TargetRadius   = 0.5
	BoulderRadius  = 4.0
	// Short enough that a projectile cannot skip over a target.
	flightStep = 1.0 / 240
)

// The scene as the game starts.
var (
	Gravity       = Vec{Y: -9.81}
	BoulderCenter = Vec{X: -20}
	Runner        = Target{Vec{40, 0, 0}, Vec{0, 0, 5}}
	Targets       = []Target{
		Runner,
		{Vec{30, 20, -10}, Vec{-4, 0, -8}}, // A drone.
		{Vec{-30, 0, 0}, Vec{}},            // Behind the boulder.
		{Vec{100, 50, 0}, Vec{90, 0, 0}},   // A jet that outruns the shot.
	}
)

// Hits flies a projectile until it meets the target or the boulder, or expires.
func (l Launch) Hits(target Target) bool {
	for age := 0.0; age < Lifetime; age += flightStep {
		position := l.Position.Plus(l.Velocity, age).Plus(Gravity, age*age/2)
		if position.Distance(BoulderCenter) < BoulderRadius {
			return false
		}
		if position.Distance(target.After(l.Delay+age).Position) < TargetRadius {
			return true
		}
	}
	return false
}

// LinearLead is the fallback: it leads the target and allows for drop, blind to cover and range.
func LinearLead(target Target) Launch {
	var gun Vec
	aim := target.Position
	for range 3 {
		time := aim.Distance(gun) / MuzzleSpeed
		aim = target.After(time).Position.Plus(Gravity, -time*time/2)
	}
	return Launch{Velocity: gun.Plus(aim, MuzzleSpeed/aim.Distance(gun))}
}
