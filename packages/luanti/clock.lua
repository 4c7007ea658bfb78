-- The game's time, as its objects feel it.
--
-- A tick runs the globalsteps first, and then moves every object by that tick's `dtime`. So in a
-- globalstep the objects are still at the tick's start, and its length is already known.

---The weight of the newest tick in the running means.
local SMOOTHING = 0.02
---Seconds. The engine moves a physical object by no more than this, however long the tick.
local LONGEST_STEP = 0.5

---@class Clock
---@field ticks integer How many ticks have begun.
---@field now number Seconds, at the start of this tick.
---@field dtime number This tick's length.
---@field mean number A tick's mean length.
---@field private mean_square number
local Clock = {}
Clock.__index = Clock

---@param tick number The length that the server aims for.
---@return Clock
function Clock.new(tick)
    return setmetatable({ ticks = 0, now = 0, dtime = 0, mean = tick, mean_square = tick ^ 2 }, Clock)
end

---@param dtime number
function Clock:begin_tick(dtime)
    self.ticks, self.now, self.dtime = self.ticks + 1, self.now + self.dtime, math.min(dtime, LONGEST_STEP)
    self.mean = self.mean + SMOOTHING * (self.dtime - self.mean)
    self.mean_square = self.mean_square + SMOOTHING * (self.dtime ^ 2 - self.mean_square)
end

---The even tick that makes a projectile drop as the recent uneven ones do. A step of length h
---adds gravity * h^2 / 2 to the parabola's drop, so long ticks count for more than in the mean.
---@return number
function Clock:even_tick()
    return self.mean_square / self.mean
end

return Clock
