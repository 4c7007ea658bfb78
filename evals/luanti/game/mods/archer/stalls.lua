-- Asks for a shot in a tick that is very long, as after a slow save.

---Seconds. It is between the caps that old and new engines put on a physical object's step.
local STALL = 1.5
local VELOCITY = vector.new(0, 0, 3)

---@param booth Booth
---@param pos Vector
---@param physical boolean
---@return string outcome
local function shoot_after_stall(booth, pos, physical)
    local target = assert(core.add_entity(pos, "archer:dummy"))
    target:set_properties({ physical = physical })
    target:set_acceleration(vector.zero())
    target:set_velocity(VELOCITY)
    local stall_until = core.get_us_time() + STALL * 1e6
    repeat
    until core.get_us_time() >= stall_until
    coroutine.yield()
    local outcome = booth:shoot(target)
    target:remove()
    return outcome == "unavailable" and shoot_after_stall(booth, pos, physical) or outcome
end

---@param booth Booth
---@param muzzle Vector
---@return table results
return function(booth, muzzle)
    local pos = muzzle:offset(-15, 0, -5)
    return { physical = shoot_after_stall(booth, pos, true), ghost = shoot_after_stall(booth, pos, false) }
end
