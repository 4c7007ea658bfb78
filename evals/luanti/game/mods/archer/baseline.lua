-- The aim to beat: the low ballistic arc with level lead, as a mod's author would write it.

local ITERATIONS = 5
local HEIGHT_ABOVE_GROUND = 1.15
---Before 5.7 the engine applies gravity before it moves, so an arrow drops below the parabola.
local ACCELERATES_FIRST = not core.features.get_light_data_buffer

---@param muzzle Vector
---@param target ObjectRef
---@param arrow { SPEED: number, GRAVITY: number }
---@param tick number
---@param ground fun(x: number, z: number): number
---@return Vector? velocity Nil if the target is out of reach.
return function(muzzle, target, arrow, tick, ground)
    local speed, gravity = arrow.SPEED, arrow.GRAVITY
    local pos, velocity = assert(target:get_pos()), target:get_velocity()
    local time, launch = 0.0, nil
    for _ = 1, ITERATIONS do
        local x, z = pos.x + velocity.x * time, pos.z + velocity.z * time
        local drop = ACCELERATES_FIRST and gravity * tick * time / 2 or 0
        local rise = ground(x, z) + HEIGHT_ABOVE_GROUND + drop - muzzle.y
        local level = vector.new(x - muzzle.x, 0, z - muzzle.z)
        local distance = level:length()
        local discriminant = speed ^ 4 - gravity * (gravity * distance ^ 2 + 2 * rise * speed ^ 2)
        if discriminant < 0 then
            return nil
        end
        local pitch = math.atan2(speed ^ 2 - math.sqrt(discriminant), gravity * distance)
        time = distance / (speed * math.cos(pitch))
        launch = (level / time):offset(0, speed * math.sin(pitch), 0)
    end
    return launch
end
