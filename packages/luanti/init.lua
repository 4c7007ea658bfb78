-- Wires the mod's parts to each other and to the engine. api.lua has what other mods may call.

---Seconds. The engine takes only whole ones.
local HTTP_TIMEOUT = 2

local folder, modules = core.get_modpath(core.get_current_modname()), {}

---Runs one of this mod's files once, and hands it this function.
---@param name string
---@return any
local function import(name)
    modules[name] = modules[name] or assert(loadfile(folder .. "/" .. name .. ".lua"))(import)
    return modules[name]
end

-- The HTTP table reaches any host, so it stays in this file. No mod can change a `secure.` setting.
local http = core.request_http_api and core.request_http_api()
local server = (core.settings:get("secure.leadshot.url") or "http://127.0.0.1:50051"):gsub("/+$", "")
local token = core.settings:get("secure.leadshot.token") or ""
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
