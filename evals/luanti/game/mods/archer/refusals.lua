-- Asks for shots that cannot be made, and notes the reasons.

---@param turret leadshot.Turret
---@param target ObjectRef
---@param meanwhile? fun() Runs between the ask and its callback.
---@return string
local function reason_for(turret, target, meanwhile)
    local outcome
    turret:aim(target, function(_, reason)
        outcome = reason or "shot"
    end)
    if meanwhile then
        meanwhile()
    end
    while not outcome do
        coroutine.yield()
    end
    return outcome
end

---@param turret leadshot.Turret It is removed.
---@param muzzle Vector
---@return table results
return function(turret, muzzle)
    local dummy = assert(core.add_entity(muzzle:offset(0, 0, 20), "archer:dummy"))
    local results = {
        beyond_range = reason_for(leadshot.add_turret({ pos = muzzle, range = 10, speed = 30 }), dummy),
        too_slow = reason_for(leadshot.add_turret({ pos = muzzle, range = 30, speed = 2, gravity = 9.81 }), dummy),
        bad_speed = select(2, pcall(leadshot.add_turret, { pos = muzzle, range = 10, speed = 0 / 0 })),
    }
    results.removed_target = reason_for(turret, dummy, function()
        dummy:remove()
    end)
    results.removed_turret = reason_for(turret, assert(core.add_entity(muzzle, "archer:dummy")), function()
        turret:remove()
    end)
    return results
end
