-- Turns the server's answer into a shot for this tick, unless the game has since made it untrue.

local import = ...
local map = import("map") --[[@as MapReader]]
local engine = import("engine") --[[@as Engine]]
local sweep = import("sweep") --[[@as Sweep]]

---A shot that is late by more ticks than this would appear too far from the muzzle.
local MAX_TICKS_LATE = 2.5
---A level velocity that changes by more than this, in nodes a second, is a new course.
local NEW_COURSE = 0.5
---Nodes. How far past a contact to look for what was struck. It is less than a pane's thickness.
local DEPTH = 0.02

---@class Answers
local answer = {}

---The server leaves out whatever is zero.
---@param v? table
---@return Vector
local function read_vector(v)
    return v and vector.new(v.x or 0, v.y or 0, v.z or 0) or vector.zero()
end

---@param weapon Weapon
---@param velocity Vector At launch.
---@param time number Since launch.
---@param tick number
---@return Vector pos
local function fly(weapon, velocity, time, tick)
    local gravity = vector.new(0, -weapon.gravity, 0)
    return weapon.pos + (velocity + engine.velocity_bias(gravity, tick, weapon.physical) + gravity * (time / 2)) * time
end

---@param weapon Weapon
---@param shot table The server's Shot.
---@param tick number
---@return Vector[] path Where the projectile's centre is at launch, at each tick, and when it hits.
local function path_of(weapon, shot, tick)
    local velocity, flight_time, path = read_vector(shot.launchVelocity), shot.flightTime or 0, { weapon.pos }
    for step = 1, math.ceil(flight_time / tick) do
        local from, to = path[step], fly(weapon, velocity, step * tick, tick)
        path[step + 1] = from + (to - from) * math.min(flight_time / tick - step + 1, 1)
    end
    return path
end

---Checks an answer against the map itself, which other mods can change unannounced.
---@param weapon Weapon
---@param response table An InterceptResponse.
---@param tick number
---@return Vector? wrong A node that the server has wrong.
---@return Vector[] grazed Nodes so near the path that the answer stands only if the server knew them.
function answer.contradiction(weapon, response, tick)
    if response.outcome == "OUTCOME_HIT" then
        local touched, struck = sweep.touched_nodes(path_of(weapon, response.shot, tick), weapon.radius)
        return struck, touched
    end
    local contact = response.outcome == "OUTCOME_BLOCKED" and (response.shot.contacts or {})[1]
    if not contact then
        return nil, {}
    end
    local point = read_vector(contact.position) - read_vector(contact.normal) * (weapon.radius + DEPTH)
    return not map.is_solid(point) and point or nil, {}
end

---@param before Vector
---@param after Vector
---@return boolean
function answer.is_new_course(before, after)
    return (after.x - before.x) ^ 2 + (after.z - before.z) ^ 2 > NEW_COURSE ^ 2
end

---The shot as it is now, had it been fired on time.
---@param weapon Weapon
---@param shot table The server's Shot.
---@param late number Seconds since its launch time.
---@param tick number
---@return leadshot.Shot? shot Nil if it is too late.
function answer.catch_up(weapon, shot, late, tick)
    if late > math.min(MAX_TICKS_LATE * tick, (shot.flightTime or 0) / 2) then
        return nil
    end
    local velocity = read_vector(shot.launchVelocity)
    return { pos = fly(weapon, velocity, late, tick), velocity = velocity:offset(0, -weapon.gravity * late, 0) }
end

return answer
