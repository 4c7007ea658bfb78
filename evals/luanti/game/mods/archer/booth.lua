-- A dummy on a platform above the hills, behind a wall with a window of two blocks.

local import = ...
local arrows = import("arrows") --[[@as Arrows]]
local hills = import("hills") --[[@as Hills]]

---@class Booth
---@field window Vector[]
---@field private turret leadshot.Turret
---@field private dummy ObjectRef
local Booth = {}
Booth.__index = Booth

---Builds it with the window shut.
---@param turret leadshot.Turret
---@param muzzle Vector
---@return Booth
function Booth.new(turret, muzzle)
    local floor = vector.round(muzzle):offset(20, -1, 0)
    core.set_node(floor, { name = hills.STONE })
    for y = 0, 4 do
        for z = -2, 2 do
            core.set_node(floor:offset(-2, y, z), { name = hills.STONE })
        end
    end
    return setmetatable({
        window = { floor:offset(-2, 1, 0), floor:offset(-2, 2, 0) },
        turret = turret,
        dummy = core.add_entity(floor:offset(0, 0.5, 0), "archer:dummy"),
    }, Booth)
end

---Asks for a shot at the dummy, fires it if there is one, and yields until the arrow lands.
---@param target? ObjectRef In place of the dummy.
---@return string outcome "hit", "miss", or the reason why there was no shot.
---@return integer ticks From the ask to its callback.
function Booth:shoot(target)
    target = target or self.dummy
    local arrow, held, ticks = nil, nil, 0
    self.turret:aim(target, function(shot, reason)
        arrow, held = shot and arrows.fire(shot.pos, shot.velocity, target), reason
    end)
    while not (arrow or held) do
        coroutine.yield()
        ticks = ticks + 1
    end
    arrows.await_all()
    return held or (arrow and arrow.hit and "hit" or "miss"), ticks
end

---Shoots until the server has answered.
---@return string outcome
---@return integer ticks Of all the asks together.
function Booth:shoot_when_available()
    local total = 0
    while true do
        local outcome, ticks = self:shoot()
        total = total + ticks
        if outcome ~= "unavailable" then
            return outcome, total
        end
    end
end

return Booth
