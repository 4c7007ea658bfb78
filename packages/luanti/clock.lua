-- The game's time, as its objects feel it.
--
-- A tick runs the globalsteps first, and then moves every object by that tick's `dtime`. So in a
-- globalstep the objects are still at the tick's start, and its length is already known.

local import = ...
local engine = import("engine") --[[@as Engine]]

---The weight of the newest tick in the running means.
local SMOOTHING = 0.02
---Seconds. A longer tick is a stall that says little of the next ones, so the means take it as this.
local LONGEST_USUAL_TICK = 0.5

---@class Timeline
---@field now number Seconds, at the start of this tick.
---@field dtime number This tick's length.

---@class Clock: Timeline
---@field ticks integer How many ticks have begun.
---@field capped Timeline That of physical objects, which lose part of a long tick.
---@field mean number A tick's mean length.
---@field private mean_square number
local Clock = {}
Clock.__index = Clock

---@param tick number The length that the server aims for.
---@return Clock
function Clock.new(tick)
    local capped = { now = 0, dtime = 0 }
    return setmetatable({ ticks = 0, now = 0, dtime = 0, capped = capped, mean = tick, mean_square = tick ^ 2 }, Clock)
end

---@param dtime number
function Clock:begin_tick(dtime)
    self.ticks, self.now, self.dtime = self.ticks + 1, self.now + self.dtime, dtime
    local capped, usual = self.capped, math.min(dtime, LONGEST_USUAL_TICK)
    capped.now, capped.dtime = capped.now + capped.dtime, math.min(dtime, engine.LONGEST_STEP)
    self.mean = self.mean + SMOOTHING * (usual - self.mean)
    self.mean_square = self.mean_square + SMOOTHING * (usual ^ 2 - self.mean_square)
end

---The even tick that makes a projectile drop as the recent uneven ones do. A step of length h
---adds gravity * h^2 / 2 to the parabola's drop, so long ticks count for more than in the mean.
---@return number
function Clock:even_tick()
    return self.mean_square / self.mean
end

return Clock
