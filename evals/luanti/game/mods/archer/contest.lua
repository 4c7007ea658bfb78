-- leadshot against the baseline: each has one arrow for every chance.

local import = ...
local arrows = import("arrows") --[[@as Arrows]]
local hills = import("hills") --[[@as Hills]]
local mobs = import("mobs") --[[@as Mobs]]
local stopwatch = import("stopwatch") --[[@as Stopwatch]]
local baseline = import("baseline")

local MOBS = 60
local LEAST_DISTANCE = 12
---Seconds between chances. A mob's turn then comes round about as often as it changes course.
local INTERVAL = 0.089
---Seconds for the mobs to land, and to stop changing course together.
local WARM_UP = 6

---@class Chance
---@field kind string The mob's entity name.
---@field baseline? Arrow
---@field leadshot? Arrow
---@field reason? string Why leadshot held its fire.

---@param seconds number
local function wait(seconds)
    while seconds > 0 do
        seconds = seconds - coroutine.yield()
    end
end

---@param muzzle Vector
---@param mob ObjectRef
---@return boolean
local function is_chance(muzzle, mob)
    local center = assert(mob:get_pos(), "a mob has left the map"):offset(0, mobs.BOX[5] / 2, 0)
    return center:distance(muzzle) > LEAST_DISTANCE and core.line_of_sight(muzzle, center)
end

---The baseline fires at once, and leadshot when its answer comes.
---@param turret leadshot.Turret
---@param muzzle Vector
---@param mob ObjectRef
---@return Chance
local function take_chance(turret, muzzle, mob)
    local tick = tonumber(core.settings:get("dedicated_server_step"))
    local entity = assert(mob:get_luaentity())
    local velocity = baseline(muzzle, mob, arrows, tick, hills.ground)
    local chance = { kind = entity.name, baseline = velocity and arrows.fire(muzzle, velocity, mob) }
    stopwatch.aim(turret, mob, function(shot, reason)
        chance.leadshot, chance.reason = shot and arrows.fire(shot.pos, shot.velocity, mob), reason
    end, { jump_speed = entity.jump_speed })
    return chance
end

---@param chances Chance[]
---@return table
local function tally(chances)
    local counts = { chances = 0, baseline = 0, leadshot = 0, baseline_only = 0, leadshot_only = 0 }
    counts.steady, counts.steady_hits = 0, 0
    for _, chance in ipairs(chances) do
        local theirs = chance.baseline and chance.baseline.hit and 1 or 0
        local ours = chance.leadshot and chance.leadshot.hit and 1 or 0
        counts.chances = counts.chances + 1
        counts.baseline, counts.leadshot = counts.baseline + theirs, counts.leadshot + ours
        counts.baseline_only = counts.baseline_only + math.max(theirs - ours, 0)
        counts.leadshot_only = counts.leadshot_only + math.max(ours - theirs, 0)
        if chance.leadshot and chance.leadshot.steady then
            counts.steady, counts.steady_hits = counts.steady + 1, counts.steady_hits + ours
        elseif chance.reason then
            counts[chance.reason] = (counts[chance.reason] or 0) + 1
        end
    end
    return counts
end

---@param turret leadshot.Turret
---@param muzzle Vector
---@param count integer How many chances to take.
---@return table results
return function(turret, muzzle, count)
    local objects = mobs.scatter(MOBS, hills.ground)
    wait(WARM_UP)

    local all, by_kind, index = {}, { ["archer:stepper"] = {}, ["archer:jumper"] = {} }, 0
    stopwatch.elapsed, stopwatch.processor = 0, 0
    while #all < count do
        index = index % MOBS + 1
        if is_chance(muzzle, objects[index]) then
            local chance = take_chance(turret, muzzle, objects[index])
            table.insert(all, chance)
            table.insert(by_kind[chance.kind], chance)
            wait(INTERVAL)
        end
    end
    for _, chance in ipairs(all) do
        while not (chance.leadshot or chance.reason) do
            coroutine.yield()
        end
    end
    local cost = { elapsed = stopwatch.elapsed / count, processor = stopwatch.processor / count }
    arrows.await_all()
    for _, object in ipairs(objects) do
        object:remove()
    end
    return {
        all = tally(all),
        steppers = tally(by_kind["archer:stepper"]),
        jumpers = tally(by_kind["archer:jumper"]),
        microseconds_a_shot = cost,
    }
end
