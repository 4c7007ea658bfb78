# Asks leadshot's JSON route for one shot at a time. For Godot 3.
extends HTTPRequest

var server := "127.0.0.1:50051"
# For each call, in seconds. Set this, not `timeout`.
var deadline := 0.25
var round_trip := 0.0


# Yields the InterceptResponse, or an empty Dictionary if the call failed.
func aim(position: Vector3, velocity: Vector3, speed: float, gravity: Vector3) -> Dictionary:
	var body := {
		"shooter": {"delay": round_trip},
		"target": {"position": to_wire(position), "velocity": to_wire(velocity)},
		"projectile": {"speed": speed, "gravity": to_wire(gravity)},
	}
	var url := "http://%s/leadshot.v1.AimService/Intercept" % server
	# Godot 3.2 takes whole seconds, and 0 would mean no timeout.
	timeout = round_up(deadline)
	var started := OS.get_ticks_usec()
	if request(url, headers(), true, HTTPClient.METHOD_POST, to_json(body)) != OK:
		# The caller waits for this function, so it must yield on every path.
		yield(get_tree(), "idle_frame")
		return {}

	var reply: Array = yield(self, "request_completed")
	var text: String = reply[3].get_string_from_utf8()
	if reply[0] != RESULT_SUCCESS or reply[1] != HTTPClient.RESPONSE_OK:
		# The server may have moved, and the engine would keep its old address for ever.
		IP.clear_cache(server.rsplit(":", true, 1)[0])
		printerr("leadshot: result %d, status %d %s" % [reply[0], reply[1], text])
		return {}
	round_trip = (OS.get_ticks_usec() - started) / 1e6
	return parse_json(text)


func headers() -> PoolStringArray:
	# To the server, 0 is a deadline that has already passed.
	var limit := "Connect-Timeout-Ms: %d" % round_up(deadline * 1000)
	return PoolStringArray(["Content-Type: application/json", limit])


static func round_up(time: float) -> int:
	return int(max(1, ceil(time)))


static func to_wire(v: Vector3) -> Dictionary:
	return {"x": v.x, "y": v.y, "z": v.z}


# Protobuf JSON leaves out a number that is zero.
static func from_wire(v: Dictionary) -> Vector3:
	return Vector3(v.get("x", 0.0), v.get("y", 0.0), v.get("z", 0.0))
