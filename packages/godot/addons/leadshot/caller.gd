extends RefCounted
## One named world on the server: TickWorld's sequence, its retries, and opening it again.

## The next call will go to an empty world.
signal emptied

const Connection := preload("connection.gd")
## To wait after a failure. The wait doubles with each one in a row.
const FIRST_PAUSE_MS := 100
const LONGEST_PAUSE_MS := 1000
## After this long without a call an empty one is due, so that the world does not time out.
const KEEP_ALIVE_MS := 1000
## A call that is refused this often is given up, in case the game has since mended its changes.
const MAX_REFUSALS := 5
## NOT_FOUND and FAILED_PRECONDITION.
const LOSSES := [5, 9]
## INVALID_ARGUMENT and RESOURCE_EXHAUSTED.
const REFUSALS := [3, 8]
const CALL := '{"world":"%s","open":%s,"sequence":%d,"tick":{'

var must_retry := false

var _connection: Connection
var _name := new_name()
var _sequence := 0
var _changes := PackedStringArray()
var _in_flight := false
var _refusals := 0
var _pause_ms := 0
var _resume_at := 0
var _sent_at := 0
var _opened_at := 0


func _init(connection: Connection) -> void:
	_connection = connection


static func new_name() -> String:
	return Crypto.new().generate_random_bytes(16).hex_encode()


## A TickWorldRequest around an InterceptStreamRequest's fields, all in UTF-8.
static func tick_request(name: String, sequence: int, fields: PackedByteArray) -> PackedByteArray:
	var head := CALL % [name, sequence == 0, sequence]
	return head.to_utf8_buffer() + fields + "}}".to_utf8_buffer()


## Opening the world afresh makes the sequence right, whatever became of the last call.
static func close_request(name: String) -> PackedByteArray:
	return JSON.stringify({"world": name, "open": true, "close": true}).to_utf8_buffer()


func is_free() -> bool:
	return not _in_flight and Time.get_ticks_msec() >= _resume_at


func is_due() -> bool:
	return _sequence == 0 or Time.get_ticks_msec() >= _sent_at + KEEP_ALIVE_MS


## Each argument holds fields of an InterceptStreamRequest, as `"name":value`.
## If the call fails, `changes` are repeated and `once` is not.
func send(changes: PackedStringArray, once: PackedStringArray) -> void:
	_changes = changes
	_start(",".join(changes + once).to_utf8_buffer())


## Sends one field, in UTF-8, with no changes. If the call fails, it is not repeated.
func send_alone(field: PackedByteArray) -> void:
	_changes = []
	_start(field)


## Repeats the failed call's changes. Its asks have been answered with the failure.
func retry() -> void:
	send(_changes, [])


## Returns a "response" or an "error" if the call in flight has just ended, and otherwise nothing.
func poll() -> Dictionary:
	var reply: Dictionary = _connection.poll() if _in_flight else {}
	if reply.is_empty():
		return reply
	_in_flight = false
	must_retry = reply.has("error")
	if must_retry:
		_recover(reply["error"]["code"], reply.has("shed"))
	else:
		_sequence += 1
		_refusals = 0
		_pause_ms = 0
	return reply


func close() -> void:
	_connection.start("TickWorld", close_request(_name), _name)
	_finish(_connection)


## It is static so that it goes on after the game has dropped its world.
static func _finish(connection: Connection) -> void:
	var tree := Engine.get_main_loop() as SceneTree
	while tree != null and connection.poll().is_empty():
		await tree.process_frame


func _start(fields: PackedByteArray) -> void:
	_in_flight = true
	_sent_at = Time.get_ticks_msec()
	if _sequence == 0:
		_opened_at = _sent_at
	_connection.start("TickWorld", tick_request(_name, _sequence, fields), _name)


func _recover(code: int, was_shed: bool) -> void:
	if LOSSES.has(code):
		# Another replica may hold an old copy under the old name.
		_name = new_name()
		# A balancer that ignores the name would otherwise cause a new world every other tick.
		_resume_at = _opened_at + LONGEST_PAUSE_MS
		_start_again()
		return
	_pause_ms = clampi(2 * _pause_ms, FIRST_PAUSE_MS, LONGEST_PAUSE_MS)
	_resume_at = Time.get_ticks_msec() + _pause_ms
	if REFUSALS.has(code) and not was_shed:
		_refusals += 1
		if _refusals == MAX_REFUSALS:
			_start_again()


func _start_again() -> void:
	_sequence = 0
	_refusals = 0
	must_retry = false
	emptied.emit()
