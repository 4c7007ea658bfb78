-- Shoots past nodes that are not whole cubes, and at a mob that climbs them.

local import = ...
local hills = import("hills") --[[@as Hills]]

local SLAB, STAIR, PANE = "archer:slab", "archer:stair", "archer:pane"
local LOWER_HALF = { -0.5, -0.5, -0.5, 0.5, 0, 0.5 }
---Values of param2. A stair's step is beside the line of fire until it is turned.
local UPRIGHT, TURNED, ON_END, UPSIDE_DOWN, UPSIDE_DOWN_AND_TURNED = 0, 1, 12, 20, 21
local CLIMBING_SPEED = 4

for name, boxes in pairs({ [SLAB] = { LOWER_HALF }, [STAIR] = { LOWER_HALF, { -0.5, 0, 0.25, 0.5, 0.5, 0.5 } } }) do
    local node_box = { type = "fixed", fixed = boxes }
    core.register_node(name, { drawtype = "nodebox", paramtype2 = "facedir", node_box = node_box })
end

-- A thin sheet that spans the window only where it has the wall to join. Its sill has no thickness.
core.register_node(PANE, {
    drawtype = "nodebox",
    connects_to = { hills.STONE },
    node_box = {
        type = "connected",
        fixed = { -0.5, -0.5, -0.5, 0.5, -0.5, 0.5 },
        connect_front = { -1 / 32, -0.5, -0.5, 1 / 32, 0.5, 0 },
        connect_back = { -1 / 32, -0.5, 0, 1 / 32, 0.5, 0.5 },
    },
})

---The line of fire runs between the window's two nodes.
---@param booth Booth
---@param name string
---@param lower integer The lower node's param2.
---@param upper integer
---@return string outcome
local function shoot_through(booth, name, lower, upper)
    core.set_node(booth.window[1], { name = name, param2 = lower })
    core.set_node(booth.window[2], { name = name, param2 = upper })
    return (booth:shoot_when_available())
end

---Lays a flight of slabs and blocks that rises by half a node a node.
---@param foot Vector
local function lay_flight(foot)
    for step = 0, 15 do
        local pos = foot:offset(0, math.floor(step / 2), step)
        -- Digging tells the mod that the map changes here.
        core.set_node(pos, { name = hills.STONE })
        core.dig_node(pos)
        core.set_node(pos, { name = step % 2 == 0 and SLAB or hills.STONE })
    end
end

---The mob rises by more than its height during the arrow's flight, and could not step up a whole cube.
---@param booth Booth
---@param foot Vector
---@return string outcome
local function shoot_climber(booth, foot)
    local mob = assert(core.add_entity(foot, "archer:climber"))
    mob:set_velocity(vector.new(0, 0, CLIMBING_SPEED))
    local outcome = booth:shoot(mob)
    mob:remove()
    return outcome == "unavailable" and shoot_climber(booth, foot) or outcome
end

---@param booth Booth With its window shut, as it is left.
---@param muzzle Vector
---@return table results
return function(booth, muzzle)
    local results = {
        engine_gives_boxes = core.get_node_boxes ~= nil,
        slabs_open = shoot_through(booth, SLAB, UPRIGHT, UPSIDE_DOWN),
        slabs_shut = shoot_through(booth, SLAB, ON_END, ON_END),
        stairs_open = shoot_through(booth, STAIR, UPRIGHT, UPSIDE_DOWN),
        stairs_shut = shoot_through(booth, STAIR, TURNED, UPSIDE_DOWN_AND_TURNED),
        panes = shoot_through(booth, PANE, UPRIGHT, UPRIGHT),
    }
    shoot_through(booth, hills.STONE, UPRIGHT, UPRIGHT)
    local foot = muzzle:offset(-30, -4, 0)
    lay_flight(foot)
    results.climber = shoot_climber(booth, foot)
    return results
end
