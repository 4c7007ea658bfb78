-- Reads the engine's map.

local import = ...
local shapes = import("shapes") --[[@as Shapes]]
local write_mesh = import("mesh") --[[@as fun(id: string, boxes: Box[]): string]]

---@class MapReader
local map = {}

---A chunk is one of the engine's mapblocks.
map.CHUNK = 16

local VOXELS = '{"id":"%s","voxels":{"origin":{"x":%.1f,"y":%.1f,"z":%.1f},"size":1,'
    .. '"countX":16,"countY":16,"countZ":16,"runs":[%s]}}'

---Reused, to spare the garbage collector.
---@type integer[]
local nodes = {}

---@param boxes Box[] Gains the node's, placed in the map.
---@param pos Vector
local function add_boxes(boxes, pos)
    local x, y, z = pos.x, pos.y, pos.z
    for _, box in ipairs(shapes.boxes_at(pos)) do
        boxes[#boxes + 1] = { x + box[1], y + box[2], z + box[3], x + box[4], y + box[5], z + box[6] }
    end
end

---@param id string A chunk's.
---@return string ids Of the obstacles that it can have, in JSON, with a comma between them.
function map.obstacle_ids(id)
    return ('"%s","%s boxes"'):format(id, id)
end

---Reads a chunk's whole cubes as Voxels, and its other solid nodes as a Mesh. It never waits for the disk.
---@param id string
---@param least Vector The chunk's first node.
---@return string|false|nil obstacles JSON, with a comma between them; false if it has none; nil if it is not loaded.
function map.read_chunk(id, least)
    if not core.compare_block_status(least, "loaded") then
        return nil
    end
    -- The engine orders nodes as Voxels does: x fastest, z slowest.
    VoxelManip(least, least):get_data(nodes)
    local runs, start, in_cubes, boxes, size = {}, 0, false, {}, map.CHUNK
    for index = 0, size ^ 3 - 1 do
        local kind = shapes.kinds[nodes[index + 1]]
        if (kind == shapes.CUBE) ~= in_cubes then
            runs[#runs + 1], start, in_cubes = index - start, index, not in_cubes
        end
        if kind == shapes.BOXES then
            add_boxes(boxes, least:offset(index % size, math.floor(index / size) % size, math.floor(index / size ^ 2)))
        end
    end
    runs[#runs + 1] = size ^ 3 - start
    local obstacles = {}
    if #runs > 1 then
        obstacles[1] = VOXELS:format(id, least.x - 0.5, least.y - 0.5, least.z - 0.5, table.concat(runs, ","))
    end
    if #boxes > 0 then
        obstacles[#obstacles + 1] = write_mesh(id .. " boxes", boxes)
    end
    return #obstacles > 0 and table.concat(obstacles, ",")
end

---Whether a segment meets any of a node's boxes, by the slab test.
---@param node Vector
---@param from Vector
---@param to Vector
---@return boolean
local function meets(node, from, to)
    for _, box in ipairs(shapes.boxes_at(node)) do
        local enter, leave = 0.0, 1.0
        for axis = 1, 3 do
            local shift, start = to[axis] - from[axis], from[axis] - node[axis]
            if shift ~= 0 then
                local near, far = (box[axis] - start) / shift, (box[axis + 3] - start) / shift
                enter, leave = math.max(enter, math.min(near, far)), math.min(leave, math.max(near, far))
            elseif start < box[axis] or start > box[axis + 3] then
                leave = -1
            end
        end
        if enter <= leave then
            return true
        end
    end
    return false
end

---@param point Vector
---@return boolean
function map.is_solid(point)
    local node = vector.round(point)
    -- A fence reaches into the node above it.
    return meets(node, point, point) or meets(node:offset(0, -1, 0), point, point)
end

---Walks the nodes on a segment, by Amanatides and Woo's traversal. The engine's own ray casts go by
---what can be seen or pointed at, and not by what stops an object.
---@param from Vector
---@param to Vector
---@return Vector? node The first that it meets.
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
    while not meets(node, from, to) do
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
