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

---Whether a cube that moves along a segment meets any of a node's boxes, by the slab test.
---@param node Vector
---@param boxes Box[] The node's.
---@param from Vector
---@param to Vector
---@param radius number Half the cube's width.
---@return boolean
function map.meets(node, boxes, from, to, radius)
    for _, box in ipairs(boxes) do
        local enter, leave = 0.0, 1.0
        for axis = 1, 3 do
            local shift, start = to[axis] - from[axis], from[axis] - node[axis]
            local least, greatest = box[axis] - radius, box[axis + 3] + radius
            if shift ~= 0 then
                local near, far = (least - start) / shift, (greatest - start) / shift
                enter, leave = math.max(enter, math.min(near, far)), math.min(leave, math.max(near, far))
            elseif start < least or start > greatest then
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
    local below = node:offset(0, -1, 0)
    return map.meets(node, shapes.boxes_at(node), point, point, 0)
        or map.meets(below, shapes.boxes_at(below), point, point, 0)
end

return map
