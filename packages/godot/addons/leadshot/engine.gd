class_name LeadshotEngine
extends RefCounted
## Answers in this process or, given an address, asks that server.
##
## Messages are as a [LeadshotWorld]'s, and any number of those may be opened on an engine. Await
## each call: it gives a "response", or an "error" with a "code", a "message" and perhaps a "field".
## In process it never suspends, so the answer comes in the same frame.

const Connection := preload("connection.gd")
const Native := preload("native.gd")
const Wire := preload("wire.gd")
const _OPTIONS := ["token", "ca_cert", "timeout", "ceilings"]

var _address: String
var _options: Dictionary
## Null if it has an address.
var _native: Native
## Unless it is empty, the error that every call gets.
var _failure := {}
## A connection carries one call at a time.
var _idle_connections: Array[Connection] = []


## The address is HOST:PORT, or https://HOST:PORT for TLS with the default authorities. For a server
## the options are token, ca_cert (an X509Certificate) and timeout (seconds). In process there is
## ceilings, in which {"max_work": 50000} stands for the server's --max-work 50000.
func _init(address := "", options := {}) -> void:
	for option in options:
		if not _OPTIONS.has(str(option)):
			push_error("leadshot: there is no option %s" % option)
	_address = address
	_options = options.duplicate()
	if address.is_empty():
		_native = Native.new(options.get("ceilings", {}))
		_failure = _native.failure
	elif options.has("ceilings"):
		var message := "ceilings are for an engine in process: a server has its own flags"
		_failure = {"code": Native.INVALID_ARGUMENT, "message": message}
	_logged(_failure.get("message", ""))


## Takes in a level or a model, which requests then name by the file's stem. It reads the file,
## unless [param data] is a PackedByteArray. In process only. If it fails, it logs why.
func load(file: String, data: Variant = null) -> Error:
	if _native == null:
		return _logged("load is for an engine in process: a server has --levels and --models")
	if data == null:
		var opened := FileAccess.open(file, FileAccess.READ)
		if opened == null:
			return _logged("%s: %s" % [file, error_string(FileAccess.get_open_error())])
		data = opened.get_buffer(opened.get_length())
	if not data is PackedByteArray:
		return _logged("data must be a PackedByteArray")
	return _logged(_native.take_in(file, data).get("message", ""))


func intercept(request: Dictionary) -> Dictionary:
	return await _call("Intercept", request)


func intercept_batch(request: Dictionary) -> Dictionary:
	return await _call("InterceptBatch", request)


func intercept_volley(request: Dictionary) -> Dictionary:
	return await _call("InterceptVolley", request)


func select_target(request: Dictionary) -> Dictionary:
	return await _call("SelectTarget", request)


func assign_targets(request: Dictionary) -> Dictionary:
	return await _call("AssignTargets", request)


## Frees the engine, or ends its connections, without waiting for its last reference to go.
## Close its worlds first.
func close() -> void:
	_failure = {"code": Native.FAILED_PRECONDITION, "message": "the engine is closed"}
	_idle_connections.clear()
	if _native != null:
		_native.close(_failure)


func _call(method: String, request: Dictionary) -> Dictionary:
	if not _failure.is_empty():
		return {"error": _failure.duplicate()}
	var body := Wire.text(Wire.encode(request)).to_utf8_buffer()
	if _native != null:
		return _native.answer(method, body)
	var is_new := _idle_connections.is_empty()
	var connection: Connection = _connect() if is_new else _idle_connections.pop_back()
	connection.start(method, body)
	var reply := connection.poll()
	while reply.is_empty():
		await (Engine.get_main_loop() as SceneTree).process_frame
		reply = connection.poll()
	if _failure.is_empty():
		_idle_connections.append(connection)
	reply.erase("shed")
	return reply


func _connect() -> Connection:
	var timeout: float = _options.get("timeout", 1.0)
	return Connection.new(_address, _options.get("token", ""), _options.get("ca_cert"), timeout)


func _logged(refusal: String) -> Error:
	if refusal.is_empty():
		return OK
	push_error("leadshot: " + refusal)
	return FAILED
