# Flies the body that the FLIGHT environment variable describes, and prints its position at every tick.
extends SceneTree

var flight = parse_json(OS.get_environment("FLIGHT"))
var flat = flight.dimensions == 2
var body
var path = []


func vector(v):
	return Vector2(v.x, v.y) if flat else Vector3(v.x, v.y, v.z)


func spawn():
	var server = Physics2DServer if flat else PhysicsServer
	var space = root.world_2d.space if flat else root.world.space
	var gravity = vector(flight.gravity)
	server.area_set_param(space, server.AREA_PARAM_GRAVITY, gravity.length())
	server.area_set_param(space, server.AREA_PARAM_GRAVITY_VECTOR, gravity.normalized())

	var collider = CollisionShape2D.new() if flat else CollisionShape.new()
	collider.shape = CircleShape2D.new() if flat else SphereShape.new()
	body = RigidBody2D.new() if flat else RigidBody.new()
	body.add_child(collider)
	body.transform.origin = vector(flight.position)
	body.linear_velocity = vector(flight.velocity)
	if flight.has("damping"):
		body.linear_damp = flight.damping
	root.add_child(body)


# Called before each physics step, as _physics_process is.
func _iteration(_delta):
	if body == null:
		spawn()
	var at = body.transform.origin
	path.append({"x": at.x, "y": at.y, "z": 0 if flat else at.z})
	if path.size() > flight.ticks:
		print("path: ", to_json(path))
		quit()
