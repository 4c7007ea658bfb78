extends RefCounted
## The game's asks, from when they are made until they are answered.

const Aims := preload("aims.gd")
const State := preload("state.gd")
const Wire := preload("wire.gd")
const MAX_WAITING := 10000

var _state: State
var _aims := Aims.new()
## By key. Each has its "key", its "request", whether each of its positions is "flat", "since" when
## it has waited on the wall clock, and, from the tick that follows it, its "time" on the game's.
var _waiting := {}
## Each also has its "track_serial".
var _sent := []


func _init(state: State) -> void:
	_state = state


func are_waiting() -> bool:
	return not _waiting.is_empty()


## Returns why the ask is refused, or else an empty string.
func add(key: String, request: Dictionary) -> String:
	if not _waiting.has(key) and _waiting.size() >= MAX_WAITING:
		return "more than %d asks are waiting" % MAX_WAITING
	var since: int = _waiting[key]["since"] if _waiting.has(key) else Time.get_ticks_msec()
	var encoded: Dictionary = Wire.encode(request)
	_waiting[key] = {"key": key, "request": encoded, "flat": _flatness(request), "since": since}
	return ""


func stamp(now: float) -> void:
	for ask in _waiting.values():
		ask["time"] = ask.get("time", now)
	_aims.advance(now)


## Returns the waiting asks as fields of a tick, each delayed to launch no sooner than `fire_at`.
func take(fire_at: float) -> PackedStringArray:
	_sent = _waiting.values()
	_waiting = {}
	var requests := []
	for ask in _sent:
		var request: Dictionary = ask["request"]
		var target: Dictionary = request.get("target", {})
		var track: String = target.get("history", {}).get("track", "")
		ask["time"] = _state.newest_time(track, ask["time"])
		var shooter: Dictionary = request.get("shooter", {})
		shooter["delay"] = float(shooter.get("delay", 0.0)) + maxf(0.0, fire_at - ask["time"])
		request["shooter"] = shooter
		var flat: Array = ask["flat"]
		var is_2d := _state.is_track_2d(track, not flat.is_empty()) and not flat.has(false)
		if is_2d and not (request.has("planeNormal") or request.has("plane_normal")):
			request["planeNormal"] = {"z": 1}
		ask["track_serial"] = (
			_state.track_serial(track) if target.has("history") else Aims.NO_HISTORY
		)
		_aims.steady(ask["key"], ask["track_serial"], request)
		requests.append(request)
	return [Wire.field("requests", Wire.text(requests))]


func answer(tick: Dictionary) -> Array:
	var results: Array = tick.get("results", [])
	if results.size() != _sent.size():
		# A tick whose results would be too large has only the error that says so.
		return fail_sent(tick.get("errors", [{"code": 2, "message": "no result"}]).back())
	for index in results.size():
		var ask: Dictionary = _sent[index]
		results[index]["key"] = ask["key"]
		results[index]["time"] = ask["time"]
		_aims.keep(ask["key"], ask["track_serial"], results[index].get("response", {}))
	_sent = []
	return results


func fail_sent(error: Dictionary) -> Array:
	var answers := []
	for ask in _sent:
		answers.append(_fail(ask, error))
	_sent = []
	return answers


func fail_waiting(error: Dictionary, older_than: float) -> Array:
	var answers := []
	for ask in _waiting.values():
		if ask["since"] <= Time.get_ticks_msec() - older_than * 1000:
			_waiting.erase(ask["key"])
			answers.append(_fail(ask, error))
	return answers


## A 3D game may give its gravity as a Vector2, so only the positions and the aim tell.
func _flatness(request: Dictionary) -> Array:
	var shooter: Dictionary = request.get("shooter", {})
	var target: Dictionary = request.get("target", {})
	var flat := []
	for vector in [shooter.get("position"), target.get("position"), request.get("aim")]:
		if vector != null:
			flat.append(Wire.is_2d(vector))
	return flat


func _fail(ask: Dictionary, error: Dictionary) -> Dictionary:
	_aims.drop(ask["key"])
	return {"key": ask["key"], "time": ask["time"], "error": error}
