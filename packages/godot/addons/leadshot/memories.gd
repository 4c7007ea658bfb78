extends RefCounted
## What the server has learnt of each name: when to save it, and giving it to the next world.
## A call restores or saves at most one memory, which bounds its size and its time.

const Wire := preload("wire.gd")
## Seconds from a name's first observation to its first save, and so on. The last one repeats.
const SAVE_WAITS := [5, 5, 10, 20, 60]
## Seconds between routine saves, so that names which began together do not slow a run of calls.
const SAVE_GAP := 0.25
## Seconds for which a name must be out of use before it makes way for another.
const IDLE := 10
## A name is set aside after this many failed calls in a row, which may be due to its memory's size.
const MAX_FAILURES := 3
const MAX_BYTES := 1 << 20

var _max_memories: int
var _entries := {}
## The game's time that has passed, which goes on even if its clock is set back.
var _clock := 0.0
var _now := INF
var _next_save_at := 0.0
var _full_until := 0.0
var _in_flight: Entry
var _version_in_flight := 0


func _init(max_memories: int) -> void:
	_max_memories = max_memories


func kept() -> Dictionary:
	var memories := {}
	for entry in _entries.values():
		if entry.has_data:
			memories[entry.name] = Wire.from_base64(entry.base64)
	return memories


func is_saving() -> bool:
	return _entries.values().any(func(entry: Entry) -> bool: return entry.is_wanted())


func advance(now: float) -> void:
	_clock += maxf(0.0, now - _now)
	_now = now


## Takes the server's world to be empty.
func mark_unsent() -> void:
	_in_flight = null
	for entry in _entries.values():
		entry.unsent = entry.has_data
		entry.failures = 0


func observe(name: String) -> void:
	if not name.is_empty() and (_entries.has(name) or _add(name)):
		_entries[name].used_at = _clock
		_entries[name].version += 1


## Returns why the memory is refused, or else an empty string.
func restore(name: String, data: PackedByteArray) -> String:
	if name.is_empty() or data.size() > MAX_BYTES:
		return "a memory needs a name, and has at most 1 MiB"
	# With a new entry, the call in flight cannot overwrite or drop this memory.
	_entries.erase(name)
	if not _add(name):
		return "more than max_memories, %d, are in use" % _max_memories
	var entry: Entry = _entries[name]
	entry.base64 = Wire.to_base64(data)
	entry.has_data = true
	entry.unsent = true
	return ""


func save() -> void:
	for entry in _entries.values():
		if entry.version > 0:
			# Fired shots teach it too, so it may have changed with no observation.
			entry.version += 1
			entry.wanted_version = entry.version
			entry.failures = mini(entry.failures, MAX_FAILURES - 1)


## Returns a tick's field that restores a memory, if one is waiting.
func take_restore() -> PackedByteArray:
	var next: Entry = null
	for entry in _entries.values():
		if entry.unsent and not entry.is_set_aside() and (not next or entry.used_at > next.used_at):
			next = entry
	if not next:
		return []
	_in_flight = next
	var head := '"restore":[{"name":%s,"data":"' % Wire.text(next.name)
	return head.to_utf8_buffer() + next.base64 + '"}]'.to_utf8_buffer()


## Returns a tick's field with the name to save now, if there is one.
func take_save() -> PackedStringArray:
	var next: Entry = null
	for entry in _entries.values():
		if _is_due(entry) and (not next or entry.save_at < next.save_at):
			next = entry
	if not next:
		return []
	next.saves = mini(next.saves + 1, SAVE_WAITS.size() - 1)
	next.save_at = _clock + SAVE_WAITS[next.saves]
	_next_save_at = _clock + SAVE_GAP
	_in_flight = next
	_version_in_flight = next.version
	return [Wire.field("save", Wire.text([next.name]))]


## Takes what a call brought back, and adds the memory's name to any error about it.
func answer(tick: Dictionary) -> void:
	var entry := _in_flight
	_in_flight = null
	if not entry:
		return
	var refused_field := ""
	for error in tick.get("errors", []):
		if error.get("field", "").get_slice("[", 0) in ["restore", "save"]:
			refused_field = error["field"]
			error["message"] = 'the memory of "%s" was refused: %s' % [entry.name, error["message"]]
	entry.failures = 0
	if not entry.unsent:
		entry.saved_version = _version_in_flight
		for memory in tick.get("saved", []):
			entry.base64 = memory["data"]
			entry.has_data = true
	elif refused_field.is_empty():
		entry.unsent = false
	elif refused_field.ends_with(".data"):
		entry.base64 = PackedByteArray()
		entry.has_data = false
		entry.unsent = false
	else:
		# The memory is sound, and another world may have room for it.
		entry.failures = MAX_FAILURES


## Takes a failed call, and returns an error if that sets a name aside.
func fail(error: Dictionary) -> Array:
	var entry := _in_flight
	_in_flight = null
	if not entry:
		return []
	entry.failures += 1
	var message := 'the memory of "%s" is set aside: %s' % [entry.name, error["message"]]
	return [{"code": error["code"], "message": message}] if entry.is_set_aside() else []


func _is_due(entry: Entry) -> bool:
	# A save before the restore would put what little the new world knows in the memory's place.
	if entry.unsent or entry.is_set_aside() or entry.version == entry.saved_version:
		return false
	return entry.is_wanted() or _clock >= maxf(entry.save_at, _next_save_at)


## Returns whether there was room.
func _add(name: String) -> bool:
	if _entries.size() >= _max_memories and not _make_room():
		return false
	var entry := Entry.new()
	entry.name = name
	entry.used_at = _clock
	entry.save_at = _clock + SAVE_WAITS[0]
	_entries[name] = entry
	return true


func _make_room() -> bool:
	if _entries.is_empty() or _clock < _full_until:
		return false
	var oldest: Entry = null
	for entry in _entries.values():
		if not oldest or entry.used_at < oldest.used_at:
			oldest = entry
	_full_until = oldest.used_at + IDLE
	return _clock >= _full_until and _entries.erase(oldest.name)


class Entry:
	var name: String
	var used_at: float
	var save_at: float
	var has_data := false
	## The memory as it travels, so that no tick has to convert it.
	var base64 := PackedByteArray()
	## Whether the server's world has yet to be given the memory.
	var unsent := false
	## It grows as the server learns. The other two are values that it has had.
	var version := 0
	var saved_version := 0
	var wanted_version := 0
	var saves := 0
	var failures := 0

	func is_set_aside() -> bool:
		return failures >= MAX_FAILURES

	func is_wanted() -> bool:
		return wanted_version > saved_version and not is_set_aside()
