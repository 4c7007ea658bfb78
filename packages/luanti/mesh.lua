-- Writes boxes as one Mesh obstacle, since a cuboid for each would soon fill a world.

local MESH = '{"id":"%s","mesh":{"vertices":[%s],"triangles":[%s]}}'
---Two for each face, as indices of a box's corners, among which x changes fastest and z slowest.
local TRIANGLES = {
    0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6,
    0, 1, 4, 1, 5, 4, 2, 6, 3, 3, 6, 7,
    0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5,
}

---Joins boxes that meet face to face along an axis, so that a floor of slabs is one box.
---@param boxes Box[] In the map's order. They are changed.
---@param axis integer
---@return Box[]
local function join(boxes, axis)
    local joined, by_far_face = {}, {}
    local u, v = axis % 3 + 1, (axis + 1) % 3 + 1
    for _, box in ipairs(boxes) do
        local section = ("%.9g %.9g %.9g %.9g "):format(box[u], box[u + 3], box[v], box[v + 3])
        local run = by_far_face[section .. box[axis]]
        if run then
            by_far_face[section .. box[axis]], run[axis + 3] = nil, box[axis + 3]
        else
            joined[#joined + 1] = box
        end
        by_far_face[section .. box[axis + 3]] = run or box
    end
    return joined
end

---@param id string
---@param boxes Box[] In the map's order. They are changed.
---@return string obstacle In JSON.
return function(id, boxes)
    local vertices, triangles = {}, {}
    for _, box in ipairs(join(join(join(boxes, 1), 3), 2)) do
        for _, corner in ipairs(TRIANGLES) do
            triangles[#triangles + 1] = #vertices + corner
        end
        for z = 3, 6, 3 do
            for y = 2, 5, 3 do
                for x = 1, 4, 3 do
                    vertices[#vertices + 1] = ("%.9g,%.9g,%.9g"):format(box[x], box[y], box[z])
                end
            end
        end
    end
    return MESH:format(id, table.concat(vertices, ","), table.concat(triangles, ","))
end
