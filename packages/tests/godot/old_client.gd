extends RefCounted
## Stands in for the HTTPClient of Godot 4.3 and earlier, which writes one TLS record a poll.

const RECORD_BYTES := 1 << 14

var _http: HTTPClient
## The request, held back until it has been polled once for each record.
var _request := Callable()
var _unwritten := 0


func _init(http: HTTPClient) -> void:
	_http = http


func request_raw(method: int, url: String, headers: Array, body: PackedByteArray) -> void:
	_request = _http.request_raw.bind(method, url, headers, body)
	_unwritten = body.size()


func poll() -> void:
	if _unwritten > 0:
		_unwritten -= RECORD_BYTES
		if _unwritten <= 0:
			_request.call()
	_http.poll()


func get_status() -> int:
	return HTTPClient.STATUS_REQUESTING if _unwritten > 0 else _http.get_status()


func get_response_code() -> int:
	return _http.get_response_code()


func read_response_body_chunk() -> PackedByteArray:
	return _http.read_response_body_chunk()
