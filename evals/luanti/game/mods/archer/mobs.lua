-- Mobs that walk straight, change course at random, and either step up a block or jump.

---@class Mobs
local mobs = {}

local SPEED = 3
local JUMP_SPEED = 5.5
local GRAVITY = 9.81
---A mob that changes course farther than this from the middle heads back.
local HOME_RADIUS = 40

mobs.BOX = { -0.3, 0, -0.3, 0.3, 1.7, 0.3 }

local random = PcgRandom(tonumber(core.settings:get("fixed_map_seed")) or 1)

---@param least number
---@param greatest number
---@return number
local function uniform(least, greatest)
    return least + (greatest - least) * random:next(0, 1000000) / 1000000
end

---@param pos Vector
---@return number radians
local function choose_heading(pos)
    if math.sqrt(pos.x ^ 2 + pos.z ^ 2) > HOME_RADIUS then
        return math.atan2(-pos.z, -pos.x) + uniform(-1, 1)
    end
    return uniform(-math.pi, math.pi)
end

---@param move MoveResult
---@return boolean
local function met_wall(move)
    for _, collision in ipairs(move.collisions) do
        if collision.axis ~= "y" then
            return true
        end
    end
    return false
end

---@param self table
---@param dtime number
---@param move MoveResult
local function walk(self, dtime, move)
    self.course_left = (self.course_left or 0) - dtime
    if self.course_left <= 0 then
        self.course_left = uniform(2, 6)
        self.heading = choose_heading(self.object:get_pos())
    end
    local climb = move.touching_ground and met_wall(move) and self.jump_speed or self.object:get_velocity().y
    self.object:set_velocity(vector.new(SPEED * math.cos(self.heading), climb, SPEED * math.sin(self.heading)))
end

---@param name string
---@param traits { stepheight?: number, jump_speed?: number, on_step?: function }
local function register(name, traits)
    core.register_entity("archer:" .. name, {
        initial_properties = {
            physical = true,
            collide_with_objects = false,
            collisionbox = mobs.BOX,
            stepheight = traits.stepheight,
            static_save = false,
        },
        jump_speed = traits.jump_speed,
        on_activate = function(self)
            self.object:set_acceleration(vector.new(0, -GRAVITY, 0))
        end,
        on_step = traits.on_step,
    })
end

register("stepper", { stepheight = 1.1, on_step = walk })
register("jumper", { jump_speed = JUMP_SPEED, on_step = walk })
register("climber", { stepheight = 0.6 })
register("dummy", {})

---Scatters steppers and jumpers in turn.
---@param count integer
---@param ground fun(x: number, z: number): number
---@return ObjectRef[]
function mobs.scatter(count, ground)
    local objects = {}
    for index = 1, count do
        local x, z = uniform(-HOME_RADIUS, HOME_RADIUS), uniform(-HOME_RADIUS, HOME_RADIUS)
        local name = index % 2 == 0 and "archer:jumper" or "archer:stepper"
        objects[index] = core.add_entity(vector.new(x, ground(x, z) + 2, z), name)
    end
    return objects
end

return mobs
