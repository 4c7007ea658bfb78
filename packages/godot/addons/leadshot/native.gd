extends RefCounted
## An engine in this process, which the GDExtension holds. It is freed with its last reference.

const Wire := preload("wire.gd")
## Named only as text, so that the scripts compile without the extension.
const CLASS := &"LeadshotNative"
const INVALID_ARGUMENT := 3
const FAILED_PRECONDITION := 9
const MISSING := (
	"to run in process, the addon needs its GDExtension for this platform:"
	+ " use an addon that packages/release.sh has built, or give a server's address"
)

## Unless it is empty, the error that every call gets.
var failure := {}

var _extension: RefCounted


func _init(ceilings: Dictionary) -> void:
	# Godot finds extensions by itself only in a project that its editor has opened.
	var path: String = get_script().resource_path.get_base_dir().path_join("leadshot.gdextension")
	if not ClassDB.class_exists(CLASS) and FileAccess.file_exists(path):
		GDExtensionManager.load_extension(path)
	if not ClassDB.class_exists(CLASS):
		failure = {"code": FAILED_PRECONDITION, "message": MISSING}
		return
	_extension = ClassDB.instantiate(CLASS)
	var encoded := {}
	for name in ceilings:
		encoded[str(name)] = Wire.encode(ceilings[name])
	failure = _as_error(_extension.call(&"open", _c_string(Wire.text(encoded)), PackedByteArray()))


## Returns a "response" or an "error".
func answer(method: String, request: PackedByteArray) -> Dictionary:
	if not failure.is_empty():
		return {"error": failure.duplicate()}
	var output: PackedByteArray = _extension.call(&"answer", _c_string(method), request)
	var status := output[-1]
	output.resize(output.size() - 1)
	var body := Wire.parse(output)
	if status == 0:
		Wire.restore_codes(body.get("tick", body))
		return {"response": body}
	body["code"] = status
	return {"error": body}


## Returns an error, or nothing.
func take_in(file_name: String, data: PackedByteArray) -> Dictionary:
	if not failure.is_empty():
		return failure.duplicate()
	return _as_error(_extension.call(&"take_in", _c_string(file_name), data))


func close(reason: Dictionary) -> void:
	failure = reason
	_extension = null


static func _c_string(text: String) -> PackedByteArray:
	var bytes := text.to_utf8_buffer()
	bytes.append(0)
	return bytes


static func _as_error(output: PackedByteArray) -> Dictionary:
	if output[-1] == 0:
		return {}
	return {"code": output[-1], "message": output.slice(0, -1).get_string_from_utf8()}
