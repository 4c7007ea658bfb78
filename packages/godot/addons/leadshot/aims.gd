extends RefCounted
## Each key's last aim, which the server is told so that the next one stays near it.

## The track serial of a target that has no history.
const NO_HISTORY := -1
## Seconds of game time after which a barrel is no longer taken to be following an answer.
const MAX_AGE := 0.25
const MAX_AIMS := 10000

## By key. Each has its "track_serial", its "direction", and when it was "answered_at".
var _aims := {}
var _now := 0.0


func advance(now: float) -> void:
	_now = now
	for key in _aims.keys():
		var age: float = now - _aims[key]["answered_at"]
		if age < 0 or age > MAX_AGE:
			drop(key)


func keep(key: String, track_serial: int, response: Dictionary) -> void:
	drop(key)
	var is_hit: bool = response.get("outcome") == "OUTCOME_HIT"
	if is_hit and track_serial != NO_HISTORY and _aims.size() < MAX_AIMS:
		var direction: Dictionary = response["shot"]["direction"].duplicate()
		_aims[key] = {"track_serial": track_serial, "direction": direction, "answered_at": _now}


func drop(key: String) -> void:
	_aims.erase(key)


## Sets the request's previous direction, unless the game has given that or an aim.
func steady(key: String, track_serial: int, request: Dictionary) -> void:
	if not _aims.has(key) or _aims[key]["track_serial"] != track_serial:
		return
	var shooter: Dictionary = request["shooter"]
	# The server refuses a field that has both spellings, even if one is null.
	var spelling := (
		"previousDirection" if shooter.has("previousDirection") else "previous_direction"
	)
	if request.get("aim") == null and shooter.get(spelling) == null:
		shooter[spelling] = _aims[key]["direction"]
