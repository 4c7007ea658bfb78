extends RefCounted
## A world's link to an engine in this process, which answers each call as it is made.

const Asks := preload("asks.gd")
const Caller := preload("caller.gd")
const Memories := preload("memories.gd")
const Native := preload("native.gd")
const State := preload("state.gd")

var delay := 0.0
## What the last tick learnt of.
var errors := []

var _engine: Native
var _state: State
var _asks: Asks
var _memories: Memories
var _name := Caller.new_name()
var _sequence := 0
var _new_errors := []


func _init(engine: Native, state: State, asks: Asks, memories: Memories) -> void:
	_engine = engine
	_state = state
	_asks = asks
	_memories = memories


func _notification(what: int) -> void:
	# An engine's worlds never time out, so one that the game drops must end too.
	if what == NOTIFICATION_PREDELETE:
		_engine.answer("TickWorld", Caller.close_request(_name))


func tick(now: float) -> Array:
	var answers := []
	var failure := flush()
	if not failure.is_empty():
		answers = _asks.fail_waiting(failure, 0.0)
	elif _asks.are_waiting():
		var reply := _call(",".join(_asks.take(now)).to_utf8_buffer())
		answers = _asks.fail_sent(reply["error"]) if reply.has("error") else _asks.answer(reply)
	errors = _new_errors
	_new_errors = []
	return answers


## Gives the engine every change and memory, or else returns why it could not.
func flush() -> Dictionary:
	while _sequence == 0 or _state.has_changes():
		var reply := _call(",".join(_state.take_changes()).to_utf8_buffer())
		if reply.has("error"):
			# The good changes went with the bad, so the world must be built again.
			if _sequence > 0:
				_memories.save()
				_fetch_memories()
			_start_again()
			return reply["error"]
	var restore := _memories.take_restore()
	while not restore.is_empty():
		_call(restore)
		restore = _memories.take_restore() if _sequence > 0 else PackedByteArray()
	_fetch_memories()
	return _new_errors.back() if _sequence == 0 else {}


func close() -> void:
	_engine.answer("TickWorld", Caller.close_request(_name))


func _fetch_memories() -> void:
	while _sequence > 0 and _memories.is_saving():
		var save := _memories.take_save()
		if save.is_empty():
			return
		_call(save[0].to_utf8_buffer())


## Takes an InterceptStreamRequest's fields, and returns its response or an "error".
func _call(fields: PackedByteArray) -> Dictionary:
	var reply := _engine.answer("TickWorld", Caller.tick_request(_name, _sequence, fields))
	if reply.has("error"):
		_new_errors += [reply["error"]] + _memories.fail(reply["error"])
		# A refusal leaves the engine's world as it was.
		if not Caller.REFUSALS.has(reply["error"]["code"]):
			_start_again()
		return reply
	_sequence += 1
	var response: Dictionary = reply["response"]["tick"]
	_memories.answer(response)
	_new_errors += response.get("errors", [])
	return response


func _start_again() -> void:
	_sequence = 0
	_state.mark_unsent()
	_memories.mark_unsent()
