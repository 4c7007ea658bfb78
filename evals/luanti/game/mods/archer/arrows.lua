-- Arrows that the engine flies, and the one rule that scores them whoever aimed.
--
-- An arrow passes through every object, so that no shot disturbs a mob or another shot. It hits
-- if its box meets its own mob's box before it meets the map.

---@class Arrows
local arrows = { SPEED = 30, GRAVITY = 9.81, RADIUS = 0.05 }

local LIFETIME = 4
local AXES = { "x", "y", "z" }

---@class Arrow
---@field object ObjectRef
---@field target ObjectRef
---@field box number[] The target's collision box.
---@field pos Vector At the last tick.
---@field target_pos Vector At the last tick.
---@field age number
---@field course Vector The target's velocity at launch.
---@field hit? boolean Set when its flight is over.
---@field steady? boolean Whether the target was then still on that course.

---@type table<Arrow, true>
local flying = {}

core.register_entity("archer:arrow", {
    initial_properties = {
        physical = true,
        collide_with_objects = false,
        collisionbox = { -arrows.RADIUS, -arrows.RADIUS, -arrows.RADIUS, arrows.RADIUS, arrows.RADIUS, arrows.RADIUS },
        static_save = false,
    },
    on_step = function(self, dtime, move)
        self.dtime, self.collision = dtime, move.collisions[1]
    end,
})

---Whether a segment, relative to a mob's feet, brings an arrow into its box: the slab test.
---@param from Vector
---@param to Vector
---@param box number[]
---@return boolean
local function touches(from, to, box)
    local enter, leave = 0.0, 1.0
    for index, axis in ipairs(AXES) do
        local shift = to[axis] - from[axis]
        local near = (box[index] - arrows.RADIUS - from[axis]) / shift
        local far = (box[index + 3] + arrows.RADIUS - from[axis]) / shift
        enter, leave = math.max(enter, math.min(near, far)), math.min(leave, math.max(near, far))
    end
    return enter <= leave
end

---Scores the step that an arrow has just taken.
---@param arrow Arrow
---@return boolean? hit Nil while it flies on.
local function score(arrow)
    local entity, pos, target_pos = arrow.object:get_luaentity(), arrow.object:get_pos(), arrow.target:get_pos()
    if not (entity and pos and target_pos) then
        return false
    elseif not entity.dtime then
        return nil
    end
    local collision = entity.collision
    if collision then
        -- The engine slides an arrow along what it strikes, so go back to where it struck.
        local axis, shift = collision.axis, collision.old_velocity * entity.dtime
        local fraction = (pos[axis] - arrow.pos[axis]) / shift[axis]
        pos = arrow.pos + shift * fraction
        target_pos = arrow.target_pos + (target_pos - arrow.target_pos) * fraction
    end
    if touches(arrow.pos - arrow.target_pos, pos - target_pos, arrow.box) then
        return true
    end
    arrow.pos, arrow.target_pos, arrow.age = pos, target_pos, arrow.age + entity.dtime
    if collision or arrow.age > LIFETIME then
        return false
    end
end

-- Globalsteps run between the objects' steps, when arrows and mobs are all at the same instant.
core.register_globalstep(function()
    for arrow in pairs(flying) do
        arrow.hit = score(arrow)
        if arrow.hit ~= nil then
            local course = arrow.target:get_velocity()
            arrow.steady = course.x == arrow.course.x and course.z == arrow.course.z
            flying[arrow] = nil
            arrow.object:remove()
        end
    end
end)

---@param pos Vector
---@param velocity Vector
---@param target ObjectRef
---@return Arrow
function arrows.fire(pos, velocity, target)
    local object = assert(core.add_entity(pos, "archer:arrow"))
    object:set_velocity(velocity)
    object:set_acceleration(vector.new(0, -arrows.GRAVITY, 0))
    local arrow = {
        object = object,
        target = target,
        box = target:get_properties().collisionbox,
        pos = pos,
        target_pos = target:get_pos(),
        course = target:get_velocity(),
        age = 0,
    }
    flying[arrow] = true
    return arrow
end

---Yields until every arrow has been scored.
function arrows.await_all()
    while next(flying) do
        coroutine.yield()
    end
end

return arrows
