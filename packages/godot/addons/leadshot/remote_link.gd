extends RefCounted
## A world's link to a server: what each call carries, and what to do when one fails.

const Asks := preload("asks.gd")
const Caller := preload("caller.gd")
const Connection := preload("connection.gd")
const Memories := preload("memories.gd")
const State := preload("state.gd")
## The delay is the longest of this many round trips, since an early answer can wait.
const ROUND_TRIPS := 8

var delay := 0.0
## What the last tick learnt of.
var errors := []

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
var _just_restored := false


func _init(connection: Connection, state: State, asks: Asks, memories: Memories) -> void:
	_state = state
	_asks = asks
	_memories = memories
	_timeout = connection.timeout_ms / 1000.0
	_caller = Caller.new(connection)
	_caller.emptied.connect(state.mark_unsent)
	_caller.emptied.connect(memories.mark_unsent)


func tick(now: float) -> Array:
	var answers := _collect(now)
	if not _outage.is_empty():
		answers += _asks.fail_waiting(_outage, 0.0)
	if _caller.is_free():
		_send(now)
	var late := {
		"code": Connection.DEADLINE_EXCEEDED, "message": "the ask could not be sent in time"
	}
	return answers + _asks.fail_waiting(late, _timeout)


## Only a tick sends anything to a server.
func flush() -> void:
	pass


func close() -> void:
	_caller.close()


func _collect(now: float) -> Array:
	var reply := _caller.poll()
	errors = []
	if reply.is_empty():
		return []
	if reply.has("error"):
		_outage = reply["error"]
		errors = [_outage] + _memories.fail(_outage)
		return _asks.fail_sent(_outage)
	var response: Dictionary = reply["response"]["tick"]
	_memories.answer(response)
	errors = response.get("errors", [])
	_round_trips.append(maxf(0.0, now - _sent_at))
	if _round_trips.size() > ROUND_TRIPS:
		_round_trips.pop_front()
	delay = _round_trips.max()
	if _sent_everything:
		_outage = {}
	return _asks.answer(response)


func _send(now: float) -> void:
	_sent_at = now
	if _caller.must_retry:
		_caller.retry()
		return
	# Memories follow the tracks, or the samples that are sent again would be learnt twice.
	var is_whole := _sent_everything and _outage.is_empty()
	var memory := _take_restore() if is_whole else PackedByteArray()
	if not memory.is_empty():
		# Alone, because the server takes an empty tick as the repeat of any call.
		_caller.send_alone(memory)
	elif _asks.are_waiting() or _caller.is_due() or _state.has_changes() or _memories.is_saving():
		var changes := _state.take_changes()
		_sent_everything = not _state.has_changes()
		var once := PackedStringArray()
		# Asks wait until every wall is in, and until the delay has been measured.
		if _sent_everything and not _round_trips.is_empty():
			once = _asks.take(now + delay) + _memories.take_save()
		_caller.send(changes, once)


## Never twice running, so that asks get by.
func _take_restore() -> PackedByteArray:
	var restore := PackedByteArray() if _just_restored else _memories.take_restore()
	_just_restored = not restore.is_empty()
	return restore
