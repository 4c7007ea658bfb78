-- All that other mods may use: the global `leadshot`.

---Nodes. A turret of this range needs about 2,700 chunks, of the 10,000 that a world holds by default.
local MAX_RANGE = 128

---@class leadshot.TurretDef
---@field pos Vector The muzzle, which must not be inside a walkable node.
---@field range number How far away a target may be.
---@field speed number The projectile's, at the muzzle.
---@field gravity? number Its downward acceleration. Default 0.
---@field radius? number Half its width. Default 0.
---@field physical? boolean Its `physical` property. Default false.

---@class leadshot.AimOptions
---@field jump_speed? number The upward speed with which the target jumps when it walks into a wall.

---@class leadshot.Shot
---@field pos Vector
---@field velocity Vector

---@alias leadshot.Reason "blocked"|"out_of_reach"|"gone"|"unavailable"
---@alias leadshot.Callback fun(shot?: leadshot.Shot, reason?: leadshot.Reason)

---A turret's checked definition, which its owner cannot reach.
---@class Weapon
---@field pos Vector
---@field range number
---@field speed number
---@field gravity number
---@field radius number
---@field physical boolean
---@field region? Chunk[] Nil once the turret is removed.

---Raises an error in the mod that called the API, unless `value` is a number within the bounds.
---@param name string
---@param value any
---@param least number
---@param greatest number
---@return number value
local function checked(name, value, least, greatest)
    if type(value) ~= "number" or not (value >= least and value <= greatest) then
        error(("leadshot: %s must be a number from %g to %g"):format(name, least, greatest), 3)
    end
    return value
end

---@param mirror Mirror
---@param dispatcher Dispatcher
return function(mirror, dispatcher)
    local api = {}

    ---Begins to mirror the map around a muzzle.
    ---@param def leadshot.TurretDef
    ---@return leadshot.Turret
    function api.add_turret(def)
        local pos = def.pos or {}
        ---@type Weapon
        local weapon = {
            pos = vector.new(
                checked("pos.x", pos.x, -32000, 32000),
                checked("pos.y", pos.y, -32000, 32000),
                checked("pos.z", pos.z, -32000, 32000)
            ),
            range = checked("range", def.range, 1, MAX_RANGE),
            speed = checked("speed", def.speed, 1, 500),
            gravity = checked("gravity", def.gravity or 0, 0, 500),
            radius = checked("radius", def.radius or 0, 0, 8),
            physical = def.physical and true or false,
        }
        weapon.region = mirror:acquire(weapon.pos, weapon.range)

        ---@class leadshot.Turret
        local turret = {}

        ---Asks for a shot. The callback runs once, in a later tick, and must fire there and then.
        ---@param target ObjectRef
        ---@param callback leadshot.Callback
        ---@param options? leadshot.AimOptions
        function turret.aim(_, target, callback, options)
            if type(target) ~= "userdata" or not target.get_pos or type(callback) ~= "function" then
                error("leadshot: turret:aim takes an ObjectRef and a function", 2)
            end
            local jump_speed = options and options.jump_speed and checked("jump_speed", options.jump_speed, 0, 500)
            dispatcher:add({ weapon = weapon, target = target, callback = callback, jump_speed = jump_speed })
        end

        ---Frees the chunks that no other turret needs.
        function turret.remove(_)
            mirror:release(weapon.region or {})
            weapon.region = nil
        end

        return turret
    end

    return api
end
