extends RefCounted
## Bridges the differences between Godot's values and protobuf JSON.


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


## Godot parses every number as a float, which neither `match` nor `in` takes for an integer.
static func restore_codes(tick: Dictionary) -> void:
	var errors: Array = tick.get("errors", []).duplicate()
	for result in tick.get("results", []):
		if result.has("error"):
			errors.append(result["error"])
	for error in errors:
		error["code"] = int(error["code"])
