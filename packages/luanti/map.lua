-- Reads the engine's map. A walkable node is a whole solid cube, whatever its shape.

---@class MapReader
local map = {}

---A chunk is one of the engine's mapblocks.
map.CHUNK = 16

local VOXELS = '{"id":"%s","voxels":{"origin":{"x":%.1f,"y":%.1f,"z":%.1f},"size":1,'
    .. '"countX":16,"countY":16,"countZ":16,"runs":[%s]}}'

---By content id. Objects collide with unknown nodes, and with "ignore", which is not generated yet.
---@type table<integer, boolean>
local solid = setmetatable({}, {
    __index = function(known, id)
        local definition = core.registered_nodes[core.get_name_from_content_id(id)]
        known[id] = id == core.CONTENT_IGNORE or not definition or definition.walkable ~= false
        return known[id]
    end,
})

---Reused, to spare the garbage collector.
---@type integer[]
local nodes = {}

---Reads a chunk as a Voxels obstacle. It never waits for the disk.
---@param id string
---@param least Vector The chunk's first node.
---@return string|false|nil obstacle JSON; false if nothing in it is solid; nil if it is not loaded.
function map.read_chunk(id, least)
    if not core.compare_block_status(least, "loaded") then
        return nil
    end
    -- The engine orders nodes as Voxels does: x fastest, z slowest.
    VoxelManip(least, least):get_data(nodes)
    local runs, start, in_solid = {}, 1, false
    for index = 1, map.CHUNK ^ 3 do
        if solid[nodes[index]] ~= in_solid then
            runs[#runs + 1], start, in_solid = index - start, index, not in_solid
        end
    end
    runs[#runs + 1] = map.CHUNK ^ 3 + 1 - start
    return #runs > 1 and VOXELS:format(id, least.x - 0.5, least.y - 0.5, least.z - 0.5, table.concat(runs, ","))
end

---@param pos Vector
---@return boolean
function map.is_solid(pos)
    local name = core.get_node(pos).name
    local definition = core.registered_nodes[name]
    return name == "ignore" or not definition or definition.walkable ~= false
end

---Walks the nodes on a segment, by Amanatides and Woo's traversal. The engine's own ray casts go by
---what can be seen or pointed at, and not by what stops an object.
---@param from Vector
---@param to Vector
---@return Vector? node The first solid one.
function map.first_solid(from, to)
    -- Most segments are all air, which the engine can tell sooner.
    if core.line_of_sight(from, to) then
        return nil
    end
    local node, step, next_crossing, interval = vector.round(from), {}, {}, {}
    for axis = 1, 3 do
        local shift = to[axis] - from[axis]
        step[axis] = shift < 0 and -1 or 1
        interval[axis] = 1 / math.abs(shift)
        next_crossing[axis] = shift == 0 and math.huge or (node[axis] + step[axis] / 2 - from[axis]) / shift
    end
    while not map.is_solid(node) do
        local axis = next_crossing[1] < next_crossing[2] and 1 or 2
        axis = next_crossing[axis] < next_crossing[3] and axis or 3
        if next_crossing[axis] > 1 then
            return nil
        end
        node[axis], next_crossing[axis] = node[axis] + step[axis], next_crossing[axis] + interval[axis]
    end
    return node
end

return map
