-- How the engine moves an object that nothing is in the way of.

---@class Engine
local engine = {}

---Before 5.7, which added this feature, a physical object gains a whole tick's velocity and then
---moves. Every other object is exactly on its parabola at each tick.
engine.ACCELERATES_FIRST = not core.features.get_light_data_buffer

---Seconds. The engine moves a physical object by no more than this, however long the tick. It was
---raised in 5.8, which added this feature.
engine.LONGEST_STEP = core.features.sound_params_start_time and 2.5 or 0.5

---What to add to an object's velocity to get the parabola that it is on at each tick.
---@param acceleration Vector
---@param tick number
---@param physical boolean
---@return Vector
function engine.velocity_bias(acceleration, tick, physical)
    return acceleration * (physical and engine.ACCELERATES_FIRST and tick / 2 or 0)
end

---@param object ObjectRef
---@return boolean
function engine.has_capped_steps(object)
    -- A player is moved by its client.
    return not object:is_player() and object:get_properties().physical
end

---@param object ObjectRef
---@return Vector
function engine.acceleration_of(object)
    if not object:is_player() then
        return object:get_acceleration()
    end
    -- A player's client applies the setting twice over.
    local gravity = 2 * (tonumber(core.settings:get("movement_gravity")) or 9.81)
    return vector.new(0, -gravity * object:get_physics_override().gravity, 0)
end

return engine
