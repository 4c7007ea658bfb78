# Flies bodies one after another, talking in lines of JSON. It reads a flight, and prints the body's
# state at launch and after every tick. If the flight is `pushed`, it reads a force before each
# tick. An empty line ends it.
extends SceneTree

const LONGEST_LINE = 4096

var flight: Dictionary
var stage: Node3D
var body: RigidBody3D
var ticks_left := 0


# Called before each physics step.
func _physics_process(_delta: float) -> bool:
	if stage != null and ticks_left == 0:
		print_state()
		stage.free()
		stage = null
	if stage == null:
		var line := OS.read_string_from_stdin(LONGEST_LINE)
		if line.is_empty():
			return true
		flight = JSON.parse_string(line)
		set_stage()
	print_state()
	if flight.pushed:
		var push := to_vector(JSON.parse_string(OS.read_string_from_stdin(LONGEST_LINE)))
		body.apply_central_force(push * body.mass)
	ticks_left -= 1
	return false


func set_stage() -> void:
	var space := root.world_3d.space
	var gravity := to_vector(flight.gravity)
	PhysicsServer3D.area_set_param(space, PhysicsServer3D.AREA_PARAM_GRAVITY, gravity.length())
	PhysicsServer3D.area_set_param(
		space, PhysicsServer3D.AREA_PARAM_GRAVITY_VECTOR, gravity.normalized()
	)

	stage = Node3D.new()
	var ball := SphereShape3D.new()
	ball.radius = flight.radius
	body = RigidBody3D.new()
	place(body, ball, to_vector(flight.position))
	body.linear_velocity = to_vector(flight.velocity)
	if flight.has("damping"):
		body.linear_damp_mode = RigidBody3D.DAMP_MODE_REPLACE
		body.linear_damp = flight.damping
	if flight.has("floor"):
		add_floor(flight.floor)
	root.add_child(stage)
	ticks_left = flight.ticks


func add_floor(settings: Dictionary) -> void:
	var box := BoxShape3D.new()
	box.size = Vector3(400, 10, 400)
	place(StaticBody3D.new(), box, Vector3(0, -5, 0))
	# Godot adds the two bodies' bounces and takes the lesser friction. The floor's are 0 and 1.
	body.physics_material_override = PhysicsMaterial.new()
	body.physics_material_override.bounce = settings.restitution
	body.physics_material_override.friction = settings.friction
	body.continuous_cd = settings.swept


func place(solid: PhysicsBody3D, shape: Shape3D, at: Vector3) -> void:
	var collider := CollisionShape3D.new()
	collider.shape = shape
	solid.add_child(collider)
	solid.position = at
	stage.add_child(solid)


func print_state() -> void:
	var state := {"position": to_fields(body.position), "velocity": to_fields(body.linear_velocity)}
	print("state: ", JSON.stringify(state))


func to_vector(fields: Dictionary) -> Vector3:
	return Vector3(fields.x, fields.y, fields.z)


func to_fields(vector: Vector3) -> Dictionary:
	return {"x": vector.x, "y": vector.y, "z": vector.z}
