# Fires three shots at a runner, and fails unless each hits. For Godot 3.
extends SceneTree

const Aimer = preload("aimer.gd")
const MUZZLE_SPEED := 60.0
const GRAVITY := Vector3(0, -9.81, 0)
const RUNNER_POSITION := Vector3(40, 0, 0)
const RUNNER_VELOCITY := Vector3(0, 0, 5)
const RUNNER_RADIUS := 0.5
const FLIGHT_STEP := 1.0 / 240
const FLIGHT_STEPS := 720


func _initialize() -> void:
	var aimer := Aimer.new()
	if OS.has_environment("LEADSHOT_SERVER"):
		aimer.server = OS.get_environment("LEADSHOT_SERVER")
	if OS.has_environment("LEADSHOT_TIMEOUT"):
		aimer.deadline = float(OS.get_environment("LEADSHOT_TIMEOUT"))
	root.add_child(aimer)
	yield(self, "idle_frame")

	for _shot in 3:
		var call = aimer.aim(RUNNER_POSITION, RUNNER_VELOCITY, MUZZLE_SPEED, GRAVITY)
		var answer: Dictionary = yield(call, "completed")
		var outcome: String = answer.get("outcome", "no answer")
		if outcome == "OUTCOME_HIT" and hits(answer.shot):
			print("hit")
		else:
			print("no hit: ", outcome)
			OS.exit_code = 1
	quit()


func hits(shot: Dictionary) -> bool:
	var start := Aimer.from_wire(shot.launchPosition)
	var velocity := Aimer.from_wire(shot.launchVelocity)
	for step in FLIGHT_STEPS:
		var age: float = step * FLIGHT_STEP
		var projectile := start + velocity * age + GRAVITY * age * age / 2
		var runner: Vector3 = RUNNER_POSITION + RUNNER_VELOCITY * (shot.get("launchTime", 0.0) + age)
		if projectile.distance_to(runner) < RUNNER_RADIUS:
			return true
	return false
