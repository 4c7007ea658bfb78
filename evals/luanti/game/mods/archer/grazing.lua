-- Places nodes beside a wide projectile's path, unannounced, where its centre line is clear of them.

local import = ...
local hills = import("hills") --[[@as Hills]]

local RADIUS, DISTANCE = 0.6, 16
local FENCE = "archer:fence"

-- It stops objects for a whole node above itself.
core.register_node(FENCE, { collision_box = { type = "fixed", fixed = { -0.1, -0.5, -0.1, 0.1, 1.5, 0.1 } } })
core.register_entity("archer:balloon", {
    initial_properties = { collisionbox = { -0.1, -0.1, -0.1, 0.1, 0.1, 0.1 }, static_save = false },
})

---@param turret leadshot.Turret
---@param target ObjectRef
---@return string outcome "shot", or the reason why there was none.
local function ask(turret, target)
    local outcome
    turret:aim(target, function(_, reason)
        outcome = reason or "shot"
    end)
    while not outcome do
        coroutine.yield()
    end
    return outcome == "unavailable" and ask(turret, target) or outcome
end

---@param muzzle Vector A node's centre, with air all round.
---@return table results
return function(muzzle)
    local turret = leadshot.add_turret({ pos = muzzle, range = 64, speed = 30, radius = RADIUS })
    local balloon = assert(core.add_entity(muzzle:offset(0, 0, -DISTANCE), "archer:balloon"))
    local results = { clear = ask(turret, balloon) }

    ---So near the muzzle, no aim at the balloon gets round the node.
    ---@param x integer
    ---@param y integer
    ---@param name string
    ---@return string[] outcomes When the node is new, and when the server knows it.
    local function shoot_past(x, y, name)
        local pos = muzzle:offset(x, y, -2)
        core.set_node(pos, { name = name })
        local outcomes = { ask(turret, balloon), (ask(turret, balloon)) }
        core.set_node(pos, { name = hills.STONE })
        core.dig_node(pos)
        ask(turret, balloon)
        return outcomes
    end

    results.block_beside = shoot_past(1, 0, hills.STONE)
    results.block_below = shoot_past(0, -1, hills.STONE)
    results.slab_above = shoot_past(0, 1, "archer:slab")
    results.slab_below = shoot_past(0, -1, "archer:slab")
    results.fence_below = shoot_past(0, -2, FENCE)
    -- Its edge is 0.71 from the centre line.
    results.block_askew = shoot_past(1, 1, hills.STONE)
    balloon:remove()
    turret:remove()
    return results
end
