-- Describes one shot as an InterceptRequest.
--
-- The JSON is formatted here because `core.write_json` is slower, and spells integers as decimals.

local import = ...
local engine = import("engine") --[[@as Engine]]
local map = import("map") --[[@as MapReader]]

---Nodes. The server takes no body without thickness.
local LEAST_HALF_SIZE = 0.01
---Nodes. Feet this far into a node are in it, and not on the node below.
local SOLE = 0.05

local REQUEST = '{"shooter":{"position":%s,"delay":%.9g},'
    .. '"target":{"position":%s,"hitboxes":[%s],%s},'
    .. '"projectile":{"speed":%.9g,"gravity":{"y":%.9g},"radius":%.9g,"linearDrag":0,"stepping":{%s,"tick":%.9g}},'
    .. '"arc":"ARC_CHOICE_LOW"}'
local HITBOX = '{"cuboid":{"center":%s,"halfExtents":%s}}'
local WALKER = '"velocity":%s,"radius":%.9g,'
    .. '"walker":{"up":{"y":1},"gravity":{"y":%.9g},"height":%.9g,"stepHeight":%.9g,"jumpSpeed":%.9g}'
local FLIER = '"velocity":%s,"acceleration":%s'
local ACCELERATE_THEN_MOVE = '"engine":"PHYSICS_ENGINE_CUSTOM","order":"STEP_ORDER_GRAVITY_DRAG_MOVE"'
local ON_THE_PARABOLA = '"engine":"PHYSICS_ENGINE_UNREAL"'

---@param v Vector
---@return string
local function json(v)
    return ('{"x":%.9g,"y":%.9g,"z":%.9g}'):format(v.x, v.y, v.z)
end

---The rear of a body, as a Hitbox. A target that turns or stops ends up behind its predicted place,
---never ahead of it, so a shot at the rear has the most room for that.
---@param half_size Vector
---@param velocity Vector
---@return string
local function rear_of(half_size, velocity)
    local heading = vector.new(velocity.x, 0, velocity.z):normalize()
    local center = vector.new(heading.x * half_size.x, 0, heading.z * half_size.z) * -0.5
    local half_extents = vector.combine(half_size, center, function(half, shift)
        return math.max(half - math.abs(shift), LEAST_HALF_SIZE)
    end)
    return HITBOX:format(json(center), json(half_extents))
end

---@class Body
---@field center Vector
---@field half_size Vector
---@field velocity Vector
---@field acceleration Vector
---@field collides boolean
---@field step_height number

---@param object ObjectRef One that has not been removed.
---@return Body
local function body_of(object)
    local properties = object:get_properties()
    local box = properties.collisionbox
    local half_size = vector.new(box[4] - box[1], box[5] - box[2], box[6] - box[3]) / 2
    return {
        center = assert(object:get_pos()):offset(box[1], box[2], box[3]) + half_size,
        half_size = half_size,
        velocity = object:get_velocity(),
        acceleration = engine.acceleration_of(object),
        collides = properties.physical or object:is_player(),
        step_height = math.max(properties.stepheight, 0),
    }
end

---The fields of a Target that say how it moves.
---@param body Body
---@param jump_speed number
---@param tick number
---@return string
local function motion_of(body, jump_speed, tick)
    local half = body.half_size
    local bias = engine.velocity_bias(body.acceleration, tick, body.collides)
    if not body.collides or body.acceleration.y >= 0 then
        return FLIER:format(json(body.velocity + bias), json(body.acceleration))
    elseif map.is_solid(body.center:offset(0, SOLE - half.y, 0)) then
        -- It stands on a slab or on snow, before 5.9. The server has a whole cube there, and would lift it out.
        return FLIER:format(json(vector.new(body.velocity.x, 0, body.velocity.z)), "{}")
    end
    return WALKER:format(
        json(body.velocity:offset(0, bias.y, 0)),
        math.max(math.min(half.x, half.y, half.z), LEAST_HALF_SIZE),
        body.acceleration.y,
        math.max(2 * half.y, 0),
        body.step_height,
        math.max(jump_speed + bias.y, 0)
    )
end

---@param ask Ask
---@param delay number Seconds until it can be fired.
---@param tick number
---@return string
return function(ask, delay, tick)
    local weapon, body = ask.weapon, body_of(ask.target)
    local rule = weapon.physical and engine.ACCELERATES_FIRST and ACCELERATE_THEN_MOVE or ON_THE_PARABOLA
    local request = REQUEST:format(
        json(weapon.pos), delay,
        json(body.center), rear_of(body.half_size, body.velocity), motion_of(body, ask.jump_speed or 0, tick),
        weapon.speed, -weapon.gravity, weapon.radius, rule, tick
    )
    -- Bare, these would spoil the whole call. In quotes, the server refuses only this shot, and names the field.
    return (request:gsub(":%-?nan[%a()]*", ':"NaN"'):gsub(":%-?inf", ':"Infinity"'))
end
