extends RefCounted
## Bridges the differences between Godot's values and protobuf JSON.

const QUOTE := 34
const BACKSLASH := 92
const FIRST_FIELD_TAG := 10
## A response up to this size is parsed within about a millisecond.
const LARGE_BYTES := 1 << 16
## How far to look for a saved memory, which the server writes before the results.
const MAX_QUOTES := 1000


## Returns a deep copy, with each vector as a Vec3.
static func encode(value: Variant) -> Variant:
	if is_2d(value):
		return encode({"x": value.x, "y": value.y})
	if value is Vector3 or value is Vector3i:
		return encode({"x": value.x, "y": value.y, "z": value.z})
	if value is Dictionary:
		var fields := {}
		for name in value:
			fields[str(name)] = encode(value[name])
		return fields
	# The types after Array are the packed arrays.
	if typeof(value) >= TYPE_ARRAY:
		var items := []
		for item in value:
			items.append(encode(item))
		return items
	# JSON has no such numbers. In quotes, the server refuses only what holds them.
	return "NaN" if value is float and not is_finite(value) else value


## By default, Godot would round the numbers.
static func text(encoded: Variant) -> String:
	var json := JSON.stringify(encoded, "", false, true)
	# It writes a vertical tab as \v, and most other control characters bare. Neither is JSON.
	if json.contains("\\v") or json.strip_escapes() != json:
		json = json.replace("\\\\", "\\u005c").replace("\\v", "\\u000b")
		for code in range(1, 32):
			json = json.replace(char(code), "\\u%04x" % code)
	return json


## A message's field, from its name and its value's text.
static func field(name: String, value: String) -> String:
	return '"' + name + '":' + value


## A repeated field, from its name and its items' text.
static func repeated(name: String, items: PackedStringArray) -> String:
	return field(name, "[" + ",".join(items) + "]")


static func is_2d(value: Variant) -> bool:
	return value is Vector2 or value is Vector2i


## Each of these two guards against no bytes, for which the engine logs an error.
static func to_base64(data: PackedByteArray) -> PackedByteArray:
	return data if data.is_empty() else Marshalls.raw_to_base64(data).to_ascii_buffer()


static func from_base64(base64: PackedByteArray) -> PackedByteArray:
	if base64.is_empty():
		return PackedByteArray()
	return Marshalls.base64_to_raw(base64.get_string_from_ascii())


## Returns a response, or nothing if it is not a message. A saved memory's "data" is base64 in a
## PackedByteArray. Parsing it would take a whole frame, so a large one is cut out first.
static func parse(bytes: PackedByteArray) -> Dictionary:
	var data := PackedByteArray()
	var start := _find_data(bytes) if bytes.size() > LARGE_BYTES else -1
	if start >= 0:
		var end := bytes.find(QUOTE, start)
		var span := bytes.slice(start, end)
		# A proxy may have escaped the slashes.
		if not span.has(BACKSLASH):
			data = span
			bytes = bytes.slice(0, start) + bytes.slice(end)
	var json := JSON.new()
	if json.parse(bytes.get_string_from_utf8()) != OK or not json.data is Dictionary:
		return {}
	for memory in json.data.get("tick", {}).get("saved", []):
		memory["data"] = memory["data"].to_ascii_buffer() if data.is_empty() else data
	return json.data


## Godot parses every number as a float, which neither `match` nor `in` takes for an integer.
static func restore_codes(response: Dictionary) -> void:
	var errors: Array = response.get("errors", []).duplicate()
	for result in response.get("results", []):
		if result.has("error"):
			errors.append(result["error"])
	for error in errors:
		error["code"] = int(error["code"])


## Returns the field that a google.rpc.BadRequest names. It is protobuf, in unpadded base64.
static func bad_field(base64: String) -> String:
	var bytes := from_base64((base64 + "=".repeat(-base64.length() & 3)).to_ascii_buffer())
	# The violation comes first in the message, and the field first in the violation.
	return _first_field(_first_field(bytes)).get_string_from_utf8()


static func _first_field(message: PackedByteArray) -> PackedByteArray:
	var length := 0
	for at in range(1, mini(message.size(), 5)):
		length |= (message[at] & 0x7F) << 7 * (at - 1)
		if message[0] == FIRST_FIELD_TAG and message[at] < 0x80:
			return message.slice(at + 1, at + 1 + length)
	return []


## Returns where a saved memory's base64 begins, or -1.
static func _find_data(bytes: PackedByteArray) -> int:
	var key := '"data":"'.to_ascii_buffer()
	var quote := -1
	for _attempt in MAX_QUOTES:
		quote = bytes.find(QUOTE, quote + 1)
		if quote < 0:
			break
		if bytes.slice(quote, quote + key.size()) == key:
			return quote + key.size()
	return -1
