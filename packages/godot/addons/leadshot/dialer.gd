extends RefCounted
## Connects an HTTPClient to wherever a host's name points now.

## HTTPClient refuses a shorter host, such as "aim" or "::1", so those are looked up here.
const MIN_HOST_LENGTH := 4

var _http: HTTPClient
var _host: String
var _port := -1
var _tls: TLSOptions
var _lookup := IP.RESOLVER_INVALID_ID
## The hosts or addresses that are left to try.
var _candidates := []


## The authority is HOST or HOST:PORT.
func _init(http: HTTPClient, authority: String, uses_tls: bool, ca_cert: X509Certificate) -> void:
	_http = http
	_host = authority
	var colon := _host.rfind(":")
	if colon > _host.rfind("]"):
		_port = _host.substr(colon + 1).to_int()
		_host = _host.left(colon)
	_host = _host.trim_prefix("[").trim_suffix("]")
	if uses_tls:
		_tls = TLSOptions.client(ca_cert, _host)


func _notification(what: int) -> void:
	# The engine has room for only so many lookups.
	if what == NOTIFICATION_PREDELETE and _lookup != IP.RESOLVER_INVALID_ID:
		IP.erase_resolve_item(_lookup)


func dial() -> void:
	hang_up()
	# The engine would keep the first answer for as long as it runs.
	IP.clear_cache(_host)
	if _host.length() < MIN_HOST_LENGTH:
		_lookup = IP.resolve_hostname_queue_item(_host)
	else:
		_candidates = [_host]


func hang_up() -> void:
	_http.close()
	_candidates = []
	_end_lookup()


## Advances the connection, and returns its HTTPClient.Status.
func poll() -> int:
	if _lookup != IP.RESOLVER_INVALID_ID:
		if IP.get_resolve_item_status(_lookup) == IP.RESOLVER_STATUS_WAITING:
			return HTTPClient.STATUS_RESOLVING
		if IP.get_resolve_item_status(_lookup) == IP.RESOLVER_STATUS_DONE:
			_candidates = IP.get_resolve_item_addresses(_lookup)
		_end_lookup()
	_http.poll()
	var failures := [HTTPClient.STATUS_DISCONNECTED, HTTPClient.STATUS_CANT_CONNECT]
	while failures.has(_http.get_status()) and not _candidates.is_empty():
		_http.connect_to_host(_candidates.pop_front(), _port, _tls)
	if _http.get_status() == HTTPClient.STATUS_CONNECTED:
		_candidates = []
	return _http.get_status()


func _end_lookup() -> void:
	if _lookup != IP.RESOLVER_INVALID_ID:
		IP.erase_resolve_item(_lookup)
		_lookup = IP.RESOLVER_INVALID_ID
