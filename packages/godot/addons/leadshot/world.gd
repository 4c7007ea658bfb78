class_name LeadshotWorld
extends RefCounted
## A game's obstacles and tracks, kept on a server, and the shots that it asks for there.
##
## No method waits for the network. Messages are dictionaries in protobuf JSON, in which a Vector2
## or a Vector3 may stand for a Vec3. Each is copied, so the game may change it afterwards.
## A request whose positions are all Vector2 is solved in the xy plane.

const Asks := preload("asks.gd")
const Caller := preload("caller.gd")
const Connection := preload("connection.gd")
const Memories := preload("memories.gd")
const State := preload("state.gd")
const Wire := preload("wire.gd")
## The delay is the longest of this many round trips, since an early answer can wait.
const _ROUND_TRIPS := 8
const _OPTIONS := [
	"token", "ca_cert", "timeout", "level", "max_obstacles", "max_tracks", "max_memories"
]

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
var _caller: Caller
var _timeout: float
var _round_trips := []
## The last failure, until the server has the whole world again.
var _outage := {}
var _sent_at := 0.0
var _sent_everything := false
var _closed := false


## The address is HOST:PORT, or https://HOST:PORT for TLS with the default authorities. The options
## are token, ca_cert (an X509Certificate), timeout (seconds), level, max_obstacles, max_tracks
## and max_memories.
func _init(address := "127.0.0.1:50051", options := {}) -> void:
	for option in options:
		if not _OPTIONS.has(str(option)):
			push_error("leadshot: there is no option %s" % option)
	var token: String = options.get("token", "")
	var level: String = options.get("level", "")
	_timeout = options.get("timeout", 1.0)
	_state = State.new(level, options.get("max_obstacles", 10000), options.get("max_tracks", 1000))
	_asks = Asks.new(_state)
	_memories = Memories.new(options.get("max_memories", 128))
	_caller = Caller.new(Connection.new(address, token, options.get("ca_cert"), _timeout))
	_caller.emptied.connect(_state.mark_unsent)
	_caller.emptied.connect(_memories.mark_unsent)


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


## Returns the newest memory of each learn_as name, as a PackedByteArray for the game to store.
func memories() -> Dictionary:
	return _memories.kept()


## Puts a stored memory in place of what the name has learnt.
## It fails without a name, above 1 MiB, or if max_memories are in use.
func restore(name: String, data: PackedByteArray) -> Error:
	return _logged(_memories.restore(name, data))


## Asks for the shot of an InterceptRequest, in place of any ask with this key not yet sent.
func ask(key: String, request: Dictionary) -> Error:
	return _logged(_asks.add(key, request))


## Sends what is new, and returns the answers that have come. Call it at the end of every tick,
## with the game's time in seconds. An answer has its ask's "key", the "time" that its launchTime
## counts from, and either a "response" or an "error".
func tick(now: float) -> Array:
	if _closed or not is_finite(now):
		_logged("the world is closed" if _closed else "now must be finite")
		return []
	_asks.stamp(now)
	_memories.advance(now)
	var answers := _collect(now)
	if not _outage.is_empty():
		answers += _asks.fail_waiting(_outage, 0.0)
	if _caller.is_free():
		_send(now)
	var late := {
		"code": Connection.DEADLINE_EXCEEDED, "message": "the ask could not be sent in time"
	}
	return answers + _asks.fail_waiting(late, _timeout)


## Ends the world on the server, over the next frames. Open asks get no answer.
func close() -> void:
	if not _closed:
		_caller.close()
	_closed = true


func _collect(now: float) -> Array:
	var reply := _caller.poll()
	errors = []
	if reply.is_empty():
		return []
	if reply.has("error"):
		_outage = reply["error"]
		errors = [_outage] + _memories.fail(_outage)
		return _asks.fail_sent(_outage)
	_memories.answer(reply["tick"])
	errors = reply["tick"].get("errors", [])
	_round_trips.append(maxf(0.0, now - _sent_at))
	if _round_trips.size() > _ROUND_TRIPS:
		_round_trips.pop_front()
	delay = _round_trips.max()
	if _sent_everything:
		_outage = {}
	return _asks.answer(reply["tick"])


func _send(now: float) -> void:
	_sent_at = now
	if _caller.must_retry:
		_caller.retry()
		return
	# Memories follow the tracks, or the samples that are sent again would be learnt twice.
	var is_whole := _sent_everything and _outage.is_empty()
	var memory := _memories.take_restore() if is_whole else PackedByteArray()
	if not memory.is_empty():
		# Alone, because the server takes an empty tick as the repeat of any call.
		_caller.send_alone(memory)
	elif _asks.are_waiting() or _caller.is_due() or _state.has_changes() or is_saving:
		var changes := _state.take_changes()
		_sent_everything = not _state.has_changes()
		var once := PackedStringArray()
		# Asks wait until every wall is in, and until the delay has been measured.
		if _sent_everything and not _round_trips.is_empty():
			once = _asks.take(now + delay) + _memories.take_save()
		_caller.send(changes, once)


## A game seldom checks what these methods return, and a wall that is dropped must not go unseen.
func _logged(refusal: String) -> Error:
	if refusal.is_empty():
		return OK
	push_error("leadshot: " + refusal)
	return FAILED
