class_name LeadshotWorld
extends RefCounted
## A game's obstacles and tracks, in this process or on a server, and the shots it asks for.
##
## No method waits for the network. Messages are dictionaries in protobuf JSON, in which a Vector2
## or a Vector3 may stand for a Vec3. Each is copied, so the game may change it afterwards.
## A request whose positions are all Vector2 is solved in the xy plane.

const Asks := preload("asks.gd")
const AimEngine := preload("engine.gd")
const LocalLink := preload("local_link.gd")
const Memories := preload("memories.gd")
const RemoteLink := preload("remote_link.gd")
const State := preload("state.gd")
const Wire := preload("wire.gd")
const _DEFAULT_ADDRESS := "127.0.0.1:50051"
const _ENGINE_OPTIONS := ["token", "ca_cert", "timeout"]
const _OPTIONS := ["level", "max_obstacles", "max_tracks", "max_memories"]

## Seconds of game time from sending to collecting. It is added to each shooter's delay.
var delay := 0.0
## What the last [method tick] learnt of: a call that failed, or changes that were refused.
var errors := []
## Whether a memory that [method save] asked for has yet to come.
var is_saving: bool:
	get:
		return _memories.is_saving()

var _state: State
var _asks: Asks
var _memories: Memories
## A LocalLink or a RemoteLink.
var _link: RefCounted
var _closed := false


## The address is HOST:PORT, or https://HOST:PORT for TLS with the default authorities. With a
## [LeadshotEngine], the world runs where that does, with its token, ca_cert and timeout, so
## LeadshotWorld.new(LeadshotEngine.new()) is in this process. The options are token, ca_cert (an
## X509Certificate), timeout (seconds), level, max_obstacles, max_tracks and max_memories.
func _init(address: Variant = _DEFAULT_ADDRESS, options := {}) -> void:
	var engine_options := {}
	for option in options:
		if _ENGINE_OPTIONS.has(str(option)):
			engine_options[str(option)] = options[option]
		elif not _OPTIONS.has(str(option)):
			push_error("leadshot: there is no option %s" % option)
	var level: String = options.get("level", "")
	_state = State.new(level, options.get("max_obstacles", 10000), options.get("max_tracks", 1000))
	_asks = Asks.new(_state)
	_memories = Memories.new(options.get("max_memories", 128))
	var engine: AimEngine
	if address is AimEngine:
		engine = address
		_logged(engine._failure.get("message", ""))
	else:
		engine = AimEngine.new(address if address else _DEFAULT_ADDRESS, engine_options)
	if engine._native != null:
		_link = LocalLink.new(engine._native, _state, _asks, _memories)
	else:
		_link = RemoteLink.new(engine._connect(), _state, _asks, _memories)


## Reads a Vec3 of an answer, which leaves out whatever is zero.
static func vector(vec3: Dictionary) -> Vector3:
	return Vector3(vec3.get("x", 0.0), vec3.get("y", 0.0), vec3.get("z", 0.0))


## Adds an Obstacle, in place of any with its id. It fails without an id, or beyond max_obstacles.
func put_obstacle(obstacle: Dictionary) -> Error:
	return _logged(_state.put_obstacle(Wire.encode(obstacle)))


func remove_obstacle(id: String) -> void:
	_state.remove_obstacle(id)


## Adds an Observation to its track. Its time is on the clock that [method tick] is given.
## It fails without a track or a time, or beyond max_tracks.
func observe(observation: Dictionary) -> Error:
	var is_2d := Wire.is_2d(observation.get("position"))
	var encoded: Dictionary = Wire.encode(observation)
	var refusal := _state.observe(encoded, is_2d)
	if refusal.is_empty():
		_memories.observe(_state.learn_as(encoded["track"]))
	return _logged(refusal)


## Drops a track, as after a death or a teleport.
func forget(track: String) -> void:
	_state.forget(track)


## Tells the server of a FiredShot, for it to learn from.
func report_fired(shot: Dictionary) -> void:
	_state.report_fired(Wire.encode(shot))


## Asks for a fresh memory of each name that has been observed. Tick while [member is_saving].
func save() -> void:
	_memories.save()
	if not _closed:
		_link.flush()


## Returns the newest memory of each learn_as name, as a PackedByteArray for the game to store.
func memories() -> Dictionary:
	return _memories.kept()


## Puts a stored memory in place of what the name has learnt.
## It fails without a name, above 1 MiB, or if max_memories are in use.
func restore(name: String, data: PackedByteArray) -> Error:
	var refusal := _memories.restore(name, data)
	if not _closed:
		_link.flush()
	return _logged(refusal)


## Asks for the shot of an InterceptRequest, in place of any ask with this key not yet sent.
func ask(key: String, request: Dictionary) -> Error:
	return _logged(_asks.add(key, request))


## Sends what is new, and returns the answers that have come: in process, all of them. Call it at
## the end of every tick, with the game's time in seconds. An answer has its ask's "key", the "time"
## that its launchTime counts from, and either a "response" or an "error".
func tick(now: float) -> Array:
	if _closed or not is_finite(now):
		_logged("the world is closed" if _closed else "now must be finite")
		return []
	_asks.stamp(now)
	_memories.advance(now)
	var answers: Array = _link.tick(now)
	delay = _link.delay
	errors = _link.errors
	return answers


## Ends the world, which a server does over the next frames. Open asks get no answer.
func close() -> void:
	if not _closed:
		_link.close()
	_closed = true


## A game seldom checks what these methods return, and a wall that is dropped must not go unseen.
func _logged(refusal: String) -> Error:
	if refusal.is_empty():
		return OK
	push_error("leadshot: " + refusal)
	return FAILED
