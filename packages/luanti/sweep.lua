-- Finds the nodes of the live map that a projectile touches along a path.

local import = ...
local map = import("map") --[[@as MapReader]]
local shapes = import("shapes") --[[@as Shapes]]

---Nodes. The path is searched in stretches of about this length, whose bounding boxes hug it.
local STRETCH = 4

---@class Sweep
local sweep = {}

---Reused, to spare the garbage collector.
local row_start, row_end = vector.zero(), vector.zero()

---@param points Vector[]
---@param axis string
---@param margin number
---@return integer least The first node within `margin` of the points.
---@return integer greatest
local function span(points, axis, margin)
    local least, greatest = math.huge, -math.huge
    for _, point in ipairs(points) do
        least, greatest = math.min(least, point[axis]), math.max(greatest, point[axis])
    end
    return math.ceil(least - margin - 0.5), math.floor(greatest + margin + 0.5)
end

---@param node Vector
---@param points Vector[]
---@param radius number
---@return boolean
local function touches(node, points, radius)
    local boxes = shapes.boxes_at(node)
    for index = 2, #points do
        if map.meets(node, boxes, points[index - 1], points[index], radius) then
            return true
        end
    end
    return false
end

---@param points Vector[] One stretch.
---@param radius number
---@param nodes Vector[] Gains those that are touched.
---@return Vector? struck One that the centre meets, which ends the search.
local function search(points, radius, nodes)
    local margin, shift = radius + shapes.overhang(), points[#points] - points[1]
    local along = math.abs(shift.x) > math.abs(shift.z) and "x" or "z"
    local across = along == "x" and "z" or "x"
    local first, last = span(points, along, margin)
    local bottom, top = span(points, "y", margin)
    local left, right = span(points, across, margin)
    for y = bottom, top do
        for side = left, right do
            row_start[along], row_start[across], row_start.y = first, side, y
            row_end[along], row_end[across], row_end.y = last, side, y
            -- Most rows are all air, which the engine can tell sooner.
            if not core.line_of_sight(row_start, row_end) then
                for place = first, last do
                    row_start[along] = place
                    if touches(row_start, points, radius) then
                        nodes[#nodes + 1] = row_start:offset(0, 0, 0)
                        if touches(row_start, points, 0) then
                            return nodes[#nodes]
                        end
                    end
                end
            end
        end
    end
end

---Sweeps a cube, as the engine does, which holds the ball that the server sweeps. The engine's own ray
---casts have no width, and go by what can be seen or pointed at, and not by what stops an object.
---@param path Vector[] The corners of the centre's path.
---@param radius number Half the cube's width.
---@return Vector[] touched A node may be there twice.
---@return Vector? struck One that the centre meets. With it, `touched` is cut short.
function sweep.touched_nodes(path, radius)
    local nodes, points, length = {}, { path[1] }, 0.0
    for index = 2, #path do
        local from, shift = path[index - 1], path[index] - path[index - 1]
        local pieces = math.max(math.ceil(shift:length() / STRETCH), 1)
        for piece = 1, pieces do
            points[#points + 1] = piece == pieces and path[index] or from + shift * (piece / pieces)
            length = length + shift:length() / pieces
            -- Short stretches of a wide projectile would mostly search the same nodes.
            if length >= STRETCH + radius or (index == #path and piece == pieces) then
                local struck = search(points, radius, nodes)
                if struck then
                    return nodes, struck
                end
                points, length = { points[#points] }, 0
            end
        end
    end
    return nodes
end

return sweep
