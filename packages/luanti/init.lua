-- Wires the mod's parts to each other and to the engine. api.lua has what other mods may call.

---Seconds. The engine takes only whole ones.
local HTTP_TIMEOUT = 1

local folder, modules = core.get_modpath(core.get_current_modname()), {}

---Runs one of this mod's files once, and hands it this function.
---@param name string
---@return any
local function import(name)
    modules[name] = modules[name] or assert(loadfile(folder .. "/" .. name .. ".lua"))(import)
    return modules[name]
end

-- These reach any host and any file, so they stay in this file with the token: another mod can replace
-- `loadfile`, or a string's methods, and see what they are given.
local request_http_api = core.request_http_api
local http = request_http_api and request_http_api()
local insecure = core.request_insecure_environment()

---Reads a file that no other mod can. It has the URL too, since one could fake a setting to have the token sent to it.
---@param path string
---@return string url
---@return string token
local function read_credentials(path)
    assert(insecure, "leadshot: add leadshot to secure.trusted_mods, so that it can read " .. path)
    local allowed, file = pcall(io.open, path)
    if allowed and file then
        file:close()
        error("leadshot: every mod can read " .. path .. ", so move it out of the world, game and mod folders", 0)
    end
    local info = request_http_api and insecure.debug.getinfo(request_http_api, "Su")
    assert(not info or (info.what == "C" and info.nups == 0), "leadshot: a mod has replaced core.request_http_api")
    local url, secret
    for line in insecure.io.lines(path) do
        url = insecure.string.match(line, "^%s*url%s*=%s*(%S-)/*%s*$") or url
        secret = insecure.string.match(line, "^%s*token%s*=%s*(%S+)%s*$") or secret
    end
    if not (url and secret) then
        error("leadshot: " .. path .. " needs the lines `url = ...` and `token = ...`", 0)
    end
    return url, secret
end

local server = (core.settings:get("secure.leadshot.url") or "http://127.0.0.1:50051"):gsub("/+$", "")
local token = ""
if (core.settings:get("secure.leadshot.token") or "") ~= "" then
    error("leadshot: every mod can read secure.leadshot.token, so move it to the file secure.leadshot.credentials", 0)
end
local credentials = core.settings:get("secure.leadshot.credentials") or ""
if credentials ~= "" then
    server, token = read_credentials(credentials)
end
if not http then
    core.log("error", "[leadshot] no shot can be aimed until leadshot is added to secure.http_mods")
end

---@type Transport
local transport = {
    post = function(world, body)
        local headers = { "content-type: application/json", "leadshot-world: " .. world }
        if token ~= "" then
            headers[#headers + 1] = "authorization: Bearer " .. token
        end
        local url = server .. "/leadshot.v1.AimService/TickWorld"
        local call = { url = url, method = "POST", data = body, extra_headers = headers, timeout = HTTP_TIMEOUT }
        return http and http.fetch_async(call) or ""
    end,
    poll = function(handle)
        return http and http.fetch_async_get(handle) or { completed = true, succeeded = false, code = 0, data = "" }
    end,
}

---@type Clock
local clock = import("clock").new(tonumber(core.settings:get("dedicated_server_step")) or 0.09)
---@type Mirror
local mirror = import("mirror").new()
---@type World
local world = import("world").new(transport, function()
    mirror:resend()
end)
---@type Dispatcher
local dispatcher = import("dispatcher").new(clock, mirror, world)

leadshot = import("api")(mirror, dispatcher)

---It returns nothing, as a true value would keep the placed item in the player's hand.
---@param pos Vector
local function node_changed(pos)
    mirror:invalidate(pos)
end
core.register_on_dignode(node_changed)
core.register_on_placenode(node_changed)

core.register_globalstep(function(dtime)
    clock:begin_tick(dtime)
    dispatcher:receive()
end)

-- Registered after the other mods' globalsteps, so that what they ask for leaves in the same tick.
core.register_on_mods_loaded(function()
    core.register_globalstep(function()
        mirror:read_some()
        dispatcher:send()
    end)
end)
