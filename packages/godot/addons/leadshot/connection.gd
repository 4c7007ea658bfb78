extends RefCounted
## The connection to a server's JSON route, and what every call on it carries.

const Dialer := preload("dialer.gd")
const Wire := preload("wire.gd")
const PATH := "/leadshot.v1.AimService/"
const DEADLINE_EXCEEDED := 4
const UNAVAILABLE := 14
## The gRPC codes that the JSON route gives, by its names for them.
const CODES := {
	"unknown": 2,
	"invalid_argument": 3,
	"deadline_exceeded": DEADLINE_EXCEEDED,
	"not_found": 5,
	"resource_exhausted": 8,
	"failed_precondition": 9,
	"aborted": 10,
	"unimplemented": 12,
	"internal": 13,
	"unauthenticated": 16,
}
## Room for the server's default --max-response-bytes as text.
const MAX_RESPONSE_BYTES := 128 << 20
## In base64, the start of a google.rpc.ErrorInfo whose reason is OVERLOADED.
const OVERLOADED := "CgpPVkVSTE9BREVE"
const TLS_RECORD_BYTES := 1 << 14
const BUSY := [
	HTTPClient.STATUS_RESOLVING,
	HTTPClient.STATUS_CONNECTING,
	HTTPClient.STATUS_REQUESTING,
	HTTPClient.STATUS_BODY,
]

var timeout_ms: int

## A test puts a stand-in for an older HTTPClient here.
var _http: Object = HTTPClient.new()
var _dialer: Dialer
var _method: String
var _headers := PackedStringArray(["Content-Type: application/json"])
var _world: String
## Empty once it has been handed to HTTPClient.
var _body := PackedByteArray()
## How many TLS records the call fills.
var _records := 0
var _received := PackedByteArray()
## Zero until the response's headers have come.
var _http_status := 0
var _deadline_ms := 0


func _init(address: String, token: String, ca_cert: X509Certificate, timeout: float) -> void:
	var authority := address.trim_prefix("https://").trim_prefix("http://").trim_suffix("/")
	var uses_tls := ca_cert != null or address.begins_with("https://")
	_dialer = Dialer.new(_http, authority, uses_tls, ca_cert)
	_headers.append("Host: " + authority)
	timeout_ms = maxi(1, ceili(timeout * 1000))
	_headers.append("Connect-Timeout-Ms: %d" % timeout_ms)
	if not token.is_empty():
		# A token read from a file may end in a line break, which would end the headers.
		_headers.append("Authorization: Bearer " + token.strip_escapes())


## The request is in UTF-8, and `world` is for a balancer. Any call in flight is abandoned.
func start(method: String, request: PackedByteArray, world := "") -> void:
	_method = method
	_world = world
	_body = request
	_records = ceili(float(_body.size()) / TLS_RECORD_BYTES)
	_received = PackedByteArray()
	_http_status = 0
	_deadline_ms = Time.get_ticks_msec() + timeout_ms
	# Polling shows whether the server has closed the connection since the last call.
	if _dialer.poll() != HTTPClient.STATUS_CONNECTED:
		_dialer.dial()
	_advance()


## Advances the call. Returns a "response" or an "error" once it has ended, and until then nothing.
## With an error, "shed" tells a busy server from a call that is too large, which has the same code.
func poll() -> Dictionary:
	if not BUSY.has(_advance()):
		return _read()
	if Time.get_ticks_msec() < _deadline_ms:
		return {}
	_dialer.hang_up()
	return {"error": {"code": DEADLINE_EXCEEDED, "message": "the server did not answer in time"}}


## Writes and reads all that it can without waiting, and returns the HTTPClient.Status.
func _advance() -> int:
	var status := _dialer.poll()
	if status == HTTPClient.STATUS_CONNECTED and not _body.is_empty():
		var headers := _headers.duplicate()
		if not _world.is_empty():
			headers.append("Leadshot-World: " + _world)
		_http.request_raw(HTTPClient.METHOD_POST, PATH + _method, headers, _body)
		_body = PackedByteArray()
	elif not _body.is_empty():
		return status
	# Up to Godot 4.3, a poll writes only one TLS record. The headers may take one more.
	for _record in _records + 1:
		if _http.get_status() == HTTPClient.STATUS_REQUESTING:
			_http.poll()
	if _http.get_status() == HTTPClient.STATUS_BODY:
		_http_status = _http.get_response_code()
	while _http.get_status() == HTTPClient.STATUS_BODY and _received.size() < MAX_RESPONSE_BYTES:
		var chunk: PackedByteArray = _http.read_response_body_chunk()
		if chunk.is_empty():
			break
		_received.append_array(chunk)
	return _http.get_status()


func _read() -> Dictionary:
	# A proxy with no server behind it answers with a page of its own.
	var body := Wire.parse(_received)
	# Only an empty message is two bytes long, and a tick's response is never that.
	var is_whole := body.has("tick") if _world else not body.is_empty() or _received.size() == 2
	if _http_status == HTTPClient.RESPONSE_OK and is_whole:
		Wire.restore_codes(body.get("tick", body))
		return {"response": body}
	var cause := "HTTP %d" % _http_status if _http_status != 0 else "the connection failed"
	var code: int = CODES.get(body.get("code", ""), UNAVAILABLE)
	var reply := {"error": {"code": code, "message": body.get("message", cause)}}
	for detail in body.get("details", []):
		if detail.get("value", "").begins_with(OVERLOADED):
			reply["shed"] = true
		if detail.get("type") == "google.rpc.BadRequest":
			reply["error"]["field"] = Wire.bad_field(detail.get("value", ""))
	return reply
