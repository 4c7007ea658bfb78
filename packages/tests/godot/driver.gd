extends SceneTree
## Drives the Godot addon's world for the tests, a line a frame. remote.py describes the exchange.

const World := preload("addons/leadshot/world.gd")
const AimEngine := preload("addons/leadshot/engine.gd")
const Wire := preload("addons/leadshot/wire.gd")
const OldClient := preload("old_client.gd")
const MAX_LINE_BYTES := 8 << 20

var _world: World
var _older_worlds := []
var _engine: AimEngine
var _is_busy := false
var _last_request := {}
var _log := ErrorLog.new()


func _initialize() -> void:
	OS.add_logger(_log)
	var arguments: Array = JSON.parse_string(OS.read_string_from_stdin(MAX_LINE_BYTES))
	var options := {}
	for name in arguments[1]:
		options[name.to_snake_case()] = arguments[1][name]
	if options.has("ca_cert"):
		var authorities := X509Certificate.new()
		authorities.load_from_string(options["ca_cert"])
		options["ca_cert"] = authorities
	if arguments[0] == null:
		_world = World.new()
	else:
		_world = World.new(arguments[0] if arguments[0] else AimEngine.new(), options)


func _process(_delta: float) -> bool:
	if _is_busy:
		return false
	var line := OS.read_string_from_stdin(MAX_LINE_BYTES)
	if not line.is_empty():
		_answer(line)
	return line.is_empty()


func _answer(line: String) -> void:
	_is_busy = true
	var reply := {}
	for command in JSON.parse_string(line):
		var arguments: Array = command.slice(1).map(_to_native)
		if command[0] == "call":
			reply = await _engine.call(arguments[0].to_snake_case(), arguments[1])
		else:
			reply = _call(command[0], arguments)
	if not _log.messages.is_empty():
		reply = {"raised": "\n".join(_log.messages)}
		_log.messages.clear()
	print(Wire.text(reply))
	_is_busy = false


func _call(method: String, arguments: Array) -> Dictionary:
	match method:
		"tick":
			var answers := _world.tick(arguments[0])
			return {
				"answers": answers,
				"errors": _world.errors,
				"delay": _world.delay,
				"isSaving": _world.is_saving
			}
		"ask":
			_last_request = arguments[1]
			_world.ask(arguments[0], _last_request)
		"lastRequest":
			return {"request": Wire.encode(_last_request)}
		"restore":
			var is_empty: bool = arguments[1].is_empty()
			var data := PackedByteArray() if is_empty else Marshalls.base64_to_raw(arguments[1])
			_world.restore(arguments[0], data)
		"memories":
			var kept := _world.memories()
			var pairs := []
			for name in kept:
				pairs.append([name, Marshalls.raw_to_base64(kept[name])])
			return {"memories": pairs}
		"writeOneRecordAPoll":
			var connection: Object = _world.get("_link").get("_caller").get("_connection")
			connection.set("_http", OldClient.new(connection.get("_http")))
		"openEngine":
			_engine = AimEngine.new(arguments[0], arguments[1])
		"openWorld":
			_older_worlds.append(_world)
			_world = World.new(_engine, arguments[0])
		"dropWorld":
			_world = _older_worlds.pop_back()
		"dropWorldOnEngine":
			return _drop_world_on_engine()
		"load":
			var has_data := arguments.size() > 1
			_engine.load(arguments[0], Marshalls.base64_to_raw(arguments[1]) if has_data else null)
		"closeEngine":
			_engine.close()
		"idle":
			pass
		_:
			_world.callv(method.to_snake_case(), arguments)
	return {}


func _drop_world_on_engine() -> Dictionary:
	var engine := AimEngine.new()
	var world := World.new(engine)
	var extension: WeakRef = weakref(engine._native._extension)
	engine = null
	world.tick(0)
	var held := _is_alive(extension)
	world = null
	return {"held": held, "freed": not _is_alive(extension)}


## A function of its own, since a temporary holds its object until the function returns.
func _is_alive(reference: WeakRef) -> bool:
	return reference.get_ref() != null


func _to_native(value: Variant) -> Variant:
	if value is Dictionary:
		if value.has("vec2"):
			return Vector2(value["vec2"][0], value["vec2"][1])
		if value.has("vec3"):
			return Vector3(value["vec3"][0], value["vec3"][1], value["vec3"][2])
		for name in value:
			value[name] = _to_native(value[name])
	return NAN if value is String and value == "NaN" else value


## Collects the addon's own errors and any in a script, and not the engine's about the network.
class ErrorLog:
	extends Logger

	var messages := PackedStringArray()

	func _log_error(
		_function: String,
		_file: String,
		_line: int,
		code: String,
		rationale: String,
		_editor_notify: bool,
		error_type: int,
		_backtraces: Array[ScriptBacktrace]
	) -> void:
		if error_type == ERROR_TYPE_SCRIPT or code.begins_with("leadshot"):
			messages.append(code + rationale)
