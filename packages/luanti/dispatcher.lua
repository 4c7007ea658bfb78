-- Takes each ask to the server, and calls it back exactly once.

local import = ...
local answer = import("answer") --[[@as Answers]]
local engine = import("engine") --[[@as Engine]]
local write_request = import("request") --[[@as fun(ask: Ask, delay: number, tick: number): string]]

---An ask is given up when both this many seconds and this many ticks have passed.
local PATIENCE, PATIENCE_TICKS = 0.5, 6
---How often one ask may be sent, when its answers are out of date on arrival.
local MAX_SENDS = 3
---Seconds. Times that are closer differ only by rounding.
local SAME_TIME = 1e-6

---@class Ask
---@field weapon Weapon
---@field target ObjectRef
---@field jump_speed? number
---@field callback leadshot.Callback
---@field asked_at? number
---@field asked_in? integer The tick.
---@field sends? integer
---@field slot? integer Its place in the call in flight.
---@field revision? integer The mirror's, when it was sent.
---@field timeline? Timeline The target's.
---@field launch_at? number On that timeline.
---@field course? Vector The target's velocity when it was sent.
---@field result? table An InterceptResult, held until `launch_at`.

---@class Dispatcher
---@field private clock Clock
---@field private mirror Mirror
---@field private world World
---@field private asks Ask[] All that have not been called back.
---@field private sent_in integer The tick of the last call.
---@field private lags integer[] How many ticks the last two calls took.
local Dispatcher = {}
Dispatcher.__index = Dispatcher

---@param clock Clock
---@param mirror Mirror
---@param world World
---@return Dispatcher
function Dispatcher.new(clock, mirror, world)
    local fields = { clock = clock, mirror = mirror, world = world, asks = {}, sent_in = 0, lags = { 1, 1 } }
    return setmetatable(fields, Dispatcher)
end

---@param ask Ask
function Dispatcher:add(ask)
    ask.asked_at, ask.asked_in, ask.sends = self.clock.now, self.clock.ticks, 0
    self.asks[#self.asks + 1] = ask
end

---@param ask Ask
---@return leadshot.Reason? reason Why it is not worth sending.
local function ruled_out(ask)
    local pos = ask.target:get_pos()
    if not (pos and ask.weapon.region) then
        return "gone"
    elseif pos:distance(ask.weapon.pos) > ask.weapon.range then
        return "out_of_reach"
    end
end

---Sends the map's changes and the waiting asks, if the last call is over. It ends a tick's globalsteps.
function Dispatcher:send()
    if not self.world:is_free() then
        return
    end
    local clock, requests = self.clock, {}
    local puts, removes = self.mirror:take_changes()
    -- One slow call is no reason to hold the next shots back.
    local later_ticks = (math.min(self.lags[1], self.lags[2]) - 1) * clock.mean
    for _, ask in ipairs(self.asks) do
        if not ask.result and not ruled_out(ask) and self.mirror:is_current(ask.weapon.region) then
            ask.timeline = engine.has_capped_steps(ask.target) and clock.capped or clock
            local delay = ask.timeline.dtime + later_ticks
            requests[#requests + 1] = write_request(ask, delay, clock:even_tick())
            ask.slot, ask.sends, ask.revision = #requests, ask.sends + 1, self.mirror.revision
            ask.launch_at, ask.course = ask.timeline.now + delay, ask.target:get_velocity()
        end
    end
    if #puts + #removes + #requests > 0 or (self.world:needs_keep_alive() and not self.mirror:is_empty()) then
        self.world:send(puts, removes, requests)
        self.sent_in = clock.ticks
    end
end

---Takes an ask's result. With neither a shot nor a reason, the ask is to be sent again.
---@private
---@param ask Ask
---@return leadshot.Shot?
---@return leadshot.Reason?
function Dispatcher:judge(ask)
    local result, tick = assert(ask.result), self.clock:even_tick()
    ask.result = nil
    if not result.response then
        core.log("warning", "[leadshot] the server refused a shot: " .. tostring((result.error or {}).message))
        return nil, "unavailable"
    end
    local outcome, last_try = result.response.outcome, ask.sends >= MAX_SENDS
    local wrong_node, grazed = answer.contradiction(ask.weapon, result.response, tick)
    if wrong_node then
        self.mirror:invalidate(wrong_node)
    end
    if wrong_node or not self.mirror:confirm(grazed, ask.revision) then
        return nil, last_try and "blocked" or nil
    elseif ask.sends == 1 and answer.is_new_course(ask.course, ask.target:get_velocity()) then
        -- Only once, or a target that always swerves would never be shot at.
        return nil, nil
    elseif outcome ~= "OUTCOME_HIT" then
        return nil, outcome == "OUTCOME_BLOCKED" and "blocked" or "out_of_reach"
    end
    local late = ask.timeline.now - ask.launch_at
    local shot = answer.catch_up(ask.weapon, result.response.shot, late > SAME_TIME and late or 0, tick)
    return shot, not shot and last_try and "unavailable" or nil
end

---@private
---@param ask Ask
---@return leadshot.Shot?
---@return leadshot.Reason? reason With neither, it waits on.
function Dispatcher:settle(ask)
    local clock, reason = self.clock, ruled_out(ask)
    if reason then
        return nil, reason
    elseif ask.result then
        if ask.timeline.now > ask.launch_at - SAME_TIME then
            return self:judge(ask)
        end
    elseif
        self.world:is_down() or (clock.now - ask.asked_at > PATIENCE and clock.ticks - ask.asked_in > PATIENCE_TICKS)
    then
        return nil, "unavailable"
    end
end

---Collects the call in flight, and makes the callbacks that are due. It begins a tick's globalsteps.
function Dispatcher:receive()
    local ended, results = self.world:poll()
    if results and ended then
        self.lags = { self.lags[2], self.clock.ticks - self.sent_in }
    end
    -- A callback may ask again, which adds to the new list.
    local asks = self.asks
    self.asks = {}
    for _, ask in ipairs(asks) do
        if ended and ask.slot then
            ask.result, ask.slot = results and results[ask.slot], nil
        end
        local shot, reason = self:settle(ask)
        if shot or reason then
            ask.callback(shot, reason)
        else
            self.asks[#self.asks + 1] = ask
        end
    end
end

return Dispatcher
