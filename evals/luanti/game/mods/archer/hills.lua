-- The map: hills of Perlin noise, kept active without any player.

---@class Hills
local hills = {}

---With 9, the baseline hits about three chances in four.
local HEIGHT = tonumber(core.settings:get("archer.hill_height")) or 9
local NOISE = {
    offset = 0,
    scale = HEIGHT,
    spread = vector.new(40, 40, 40),
    seed = 1,
    octaves = 2,
    persistence = 0.5,
}
local LEAST, GREATEST = vector.new(-64, -16, -64), vector.new(63, 47, 63)

hills.STONE = "archer:stone"
core.register_node(hills.STONE, { description = "Stone" })

core.register_on_generated(function(least, greatest)
    local manip, emerged_least, emerged_greatest = core.get_mapgen_object("voxelmanip")
    local area = VoxelArea:new({ MinEdge = emerged_least, MaxEdge = emerged_greatest })
    local nodes, noise, stone = manip:get_data(), core.get_perlin(NOISE), core.get_content_id(hills.STONE)
    for z = least.z, greatest.z do
        for x = least.x, greatest.x do
            for y = least.y, math.min(greatest.y, math.floor(noise:get_2d({ x = x, y = z }))) do
                nodes[area:index(x, y, z)] = stone
            end
        end
    end
    manip:set_data(nodes)
    manip:write_to_map()
end)

---Looks up the top of the ground in the map.
---@param x number
---@param z number
---@return number
function hills.ground(x, z)
    for y = 15, LEAST.y, -1 do
        if core.get_node(vector.new(x, y, z)).name == hills.STONE then
            return y + 0.5
        end
    end
    return LEAST.y
end

---Generates the map, and yields until entities can move on all of it.
function hills.generate()
    local blocks = {}
    core.emerge_area(LEAST, GREATEST, function(block)
        blocks[#blocks + 1] = block * 16
    end)
    local size = (GREATEST - LEAST):add(1) / 16
    while #blocks < size.x * size.y * size.z do
        coroutine.yield()
    end
    for _, pos in ipairs(blocks) do
        assert(core.forceload_block(pos, true), "max_forceloaded_blocks is too low")
    end
    for _, pos in ipairs(blocks) do
        while not core.compare_block_status(pos, "active") do
            coroutine.yield()
        end
    end
end

return hills
