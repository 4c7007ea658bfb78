-- One named world on the server: TickWorld's sequence, its retries, and opening it again.

---Seconds to wait after a failure. It doubles with each one in a row.
local FIRST_PAUSE, LONGEST_PAUSE = 0.1, 1
---A call that has failed this often is given up, with its world.
local MAX_ATTEMPTS = 5
---Seconds. By default the server drops a world that has been idle for 60.
local KEEP_ALIVE = 15

local CALL = '{"world":"%s","open":%s,"sequence":"%d",'
    .. '"tick":{"putObstacles":[%s],"removeObstacles":[%s],"requests":[%s]}}'

---@class Transport
---@field post fun(world: string, body: string): string Begins a call, and gives its handle.
---@field poll fun(handle: string): HttpResult

---@class World
---@field private transport Transport
---@field private on_emptied fun() Called when the next call will go to an empty world.
---@field private name string
---@field private sequence integer
---@field private body? string The call that the server has yet to confirm.
---@field private handle? string Set while that call is in flight.
---@field private attempts integer At that call.
---@field private pause number The last wait, or 0 if the last call went well.
---@field private resume_at number
---@field private sent_at number
local World = {}
World.__index = World

---@return number seconds On the wall clock, which is the one that the server keeps.
local function now()
    return core.get_us_time() / 1e6
end

---@return string
local function new_name()
    return "luanti-" .. core.sha1(assert(SecureRandom(), "no source of secure randomness"):next_bytes(20))
end

---@param transport Transport
---@param on_emptied fun()
---@return World
function World.new(transport, on_emptied)
    local world = { transport = transport, on_emptied = on_emptied, name = new_name(), sequence = 0 }
    world.attempts, world.pause, world.resume_at, world.sent_at = 0, 0, 0, 0
    return setmetatable(world, World)
end

---Whether `send` may be called: there is only ever one call in flight.
---@return boolean
function World:is_free()
    return not self.body and now() >= self.resume_at
end

---Whether it is waiting out a failure, or repeating a call that failed.
---@return boolean
function World:is_down()
    return self.pause > 0 and (now() < self.resume_at or self.attempts > 1)
end

---@return boolean
function World:needs_keep_alive()
    return now() - self.sent_at > KEEP_ALIVE
end

---Each argument is a list of JSON values.
---@param puts string[]
---@param removes string[]
---@param requests string[]
function World:send(puts, removes, requests)
    local open, join = tostring(self.sequence == 0), table.concat
    self.body = CALL:format(self.name, open, self.sequence, join(puts, ","), join(removes, ","), join(requests, ","))
    self:post()
end

---@private
function World:post()
    self.handle, self.attempts, self.sent_at = self.transport.post(self.name, self.body), self.attempts + 1, now()
end

---@private
---@param name string
function World:start_again(name)
    self.name, self.sequence, self.body, self.attempts = name, 0, nil, 0
    self.on_emptied()
end

---@private
---@param cause string
function World:back_off(cause)
    if self.pause == 0 then
        core.log("warning", "[leadshot] " .. cause)
    end
    self.pause = math.min(math.max(2 * self.pause, FIRST_PAUSE), LONGEST_PAUSE)
    self.resume_at = now() + self.pause
end

---@param errors? table[] RequestErrors.
---@return string? message Of the first that left the server's map incomplete.
local function refused_change(errors)
    for _, err in ipairs(errors or {}) do
        if (err.field or ""):find("obstacles") then
            return err.message
        end
    end
end

---@private
---@param response HttpResult
---@return table[]? results
function World:conclude(response)
    local status = response.succeeded and response.code or 0
    -- A proxy's error page is not JSON, and the engine would log all of it.
    local body = response.data:sub(1, 1) == "{" and core.parse_json(response.data) or {}
    if status == 200 and body.tick then
        local refusal = refused_change(body.tick.errors)
        if not refusal then
            self.sequence, self.body, self.attempts, self.pause = self.sequence + 1, nil, 0, 0
            return body.tick.results or {}
        end
        self:back_off("the server refused part of the map: " .. refusal)
        -- Under the same name, so that the server frees what it holds.
        self:start_again(self.name)
    elseif self.sequence > 0 and (body.code == "not_found" or body.code == "failed_precondition") then
        core.log("action", "[leadshot] the server has lost the world; opening another")
        self:start_again(new_name())
    else
        local cause = ("HTTP %d: %s"):format(status, body.message or "no reason given")
        self:back_off(status == 0 and "the server does not answer" or cause)
        if self.attempts == MAX_ATTEMPTS then
            self:start_again(new_name())
        end
    end
end

---Collects the call in flight, and repeats one that failed when its pause is over.
---@return boolean ended Whether the first attempt at a call ended just now.
---@return table[]? results Its InterceptResults, unless it failed.
function World:poll()
    if not self.handle then
        if self.body and now() >= self.resume_at then
            self:post()
        end
        return false
    end
    local response, first = self.transport.poll(self.handle), self.attempts == 1
    if not response.completed then
        return false
    end
    self.handle = nil
    return first, self:conclude(response)
end

return World
