extends RefCounted
## The game's own copy of its world, and which parts of it the server has yet to be sent.
## It keeps each change as text, so that sending a large world again takes no encoding.

const Wire := preload("wire.gd")
## The server keeps no more of a track than this.
const TRACK_SECONDS := 10
const TRACK_SAMPLES := 1500
const MAX_FIRED := 1000
## A call takes changes until it reaches either of these, both well within the server's defaults.
const CALL_CHANGES := 5000
const CALL_LETTERS := 1 << 20

var _level: String
var _max_obstacles: int
var _max_tracks: int
var _obstacles := {}
var _tracks := {}
var _tracks_begun := 0
var _level_unsent := false
var _puts := {}
var _obstacles_on_server := {}
var _removals := []
var _forgotten := []
var _fired := []


func _init(level: String, max_obstacles: int, max_tracks: int) -> void:
	_level = level
	_max_obstacles = max_obstacles
	_max_tracks = max_tracks
	mark_unsent()


## Takes the server's world to be empty.
func mark_unsent() -> void:
	_level_unsent = not _level.is_empty()
	_puts = _obstacles.duplicate()
	_obstacles_on_server = {}
	_removals = []
	_forgotten = []
	_fired = []
	for track in _tracks.values():
		track.unsent = track.samples.size()
		track.on_server = false


## Returns why the obstacle is refused, or else an empty string.
func put_obstacle(obstacle: Dictionary) -> String:
	var id: String = obstacle.get("id", "")
	if id.is_empty():
		return "an obstacle needs an id"
	if not _obstacles.has(id) and _obstacles.size() >= _max_obstacles:
		return "more than max_obstacles, %d: remove some" % _max_obstacles
	_obstacles[id] = Wire.text(obstacle)
	_puts[id] = _obstacles[id]
	return ""


func remove_obstacle(id: String) -> void:
	_obstacles.erase(id)
	_puts.erase(id)
	if _obstacles_on_server.erase(id):
		_removals.append(id)


## Returns why the observation is refused, or else an empty string.
func observe(observation: Dictionary, is_2d: bool) -> String:
	var name: String = observation.get("track", "")
	if name.is_empty():
		return "an observation needs a track"
	# Wire has turned any number that is not finite into a string.
	if not (observation.get("time") is float or observation.get("time") is int):
		return "an observation's time must be finite"
	var time: float = observation["time"]
	if not _tracks.has(name):
		if _tracks.size() >= _max_tracks:
			return "more than max_tracks, %d: forget some" % _max_tracks
		_tracks[name] = Track.new()
		_tracks_begun += 1
		_tracks[name].serial = _tracks_begun
	var track: Track = _tracks[name]
	# Every sample carries the name, because the one that gave it may be gone by a resend.
	var spelling := "learnAs" if observation.has("learnAs") else "learn_as"
	if observation.get(spelling, "") != "":
		track.learn_as = observation[spelling]
	observation[spelling] = track.learn_as
	track.newest = maxf(track.newest, time)
	track.is_2d = is_2d
	track.times.append(time)
	track.samples.append(Wire.text(observation))
	while track.samples.size() > TRACK_SAMPLES or track.times[0] < time - TRACK_SECONDS:
		track.times.pop_front()
		track.samples.pop_front()
	track.unsent = mini(track.unsent + 1, track.samples.size())
	return ""


func forget(name: String) -> void:
	if _tracks.has(name) and _tracks[name].on_server:
		_forgotten.append(name)
	_tracks.erase(name)


func report_fired(shot: Dictionary) -> void:
	_fired.append(Wire.text(shot))
	if _fired.size() > MAX_FIRED:
		_fired.pop_front()


func newest_time(name: String, otherwise: float) -> float:
	return _tracks[name].newest if _tracks.has(name) else otherwise


## The name that a track is learnt as.
func learn_as(name: String) -> String:
	return _tracks[name].learn_as


## Returns 0 if there is no such track, as for a history with its own samples.
func track_serial(name: String) -> int:
	return _tracks[name].serial if _tracks.has(name) else 0


## Whether a track's last position was a 2D vector.
func is_track_2d(name: String, otherwise: bool) -> bool:
	return _tracks[name].is_2d if _tracks.has(name) else otherwise


func has_changes() -> bool:
	for track in _tracks.values():
		if track.unsent > 0:
			return true
	return _level_unsent or _puts.size() + _removals.size() + _forgotten.size() + _fired.size() > 0


## Returns as many changes as one call should carry, as fields of a tick, and counts them as sent.
func take_changes() -> PackedStringArray:
	var fields := PackedStringArray()
	fields.append(Wire.field("removeObstacles", Wire.text(_removals)))
	fields.append(Wire.field("forget", Wire.text(_forgotten)))
	fields.append(Wire.repeated("fired", _fired))
	if _level_unsent:
		fields.append(Wire.field("surroundings", Wire.text({"level": _level})))
	_level_unsent = false
	_removals = []
	_forgotten = []
	_fired = []
	var puts := PackedStringArray()
	var observations := PackedStringArray()
	var letters := 0
	for id in _puts.keys():
		if puts.size() == CALL_CHANGES or letters >= CALL_LETTERS:
			break
		puts.append(_puts[id])
		letters += puts[-1].length()
		_puts.erase(id)
		_obstacles_on_server[id] = true
	var room := CALL_CHANGES - puts.size()
	for track in _tracks.values():
		while track.unsent > 0 and observations.size() < room and letters < CALL_LETTERS:
			observations.append(track.samples[-track.unsent])
			letters += observations[-1].length()
			track.unsent -= 1
			track.on_server = true
	fields.append(Wire.repeated("putObstacles", puts))
	fields.append(Wire.repeated("observations", observations))
	return fields


class Track:
	## It tells this track from an earlier one of the same name.
	var serial := 0
	var samples := []
	var times := []
	## How many of the last samples.
	var unsent := 0
	var newest := -INF
	var learn_as := ""
	var on_server := false
	var is_2d := false
