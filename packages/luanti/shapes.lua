-- The boxes with which a node stops an object.

---@alias Box number[] The least x, y and z, and then the greatest.

---@class Shapes
local shapes = { EMPTY = 0, CUBE = 1, BOXES = 2 }

local CUBE = { { -0.5, -0.5, -0.5, 0.5, 0.5, 0.5 } }

---@param definition NodeDefinition
---@return boolean
local function is_connected(definition)
    return (definition.collision_box or {}).type == "connected" or (definition.node_box or {}).type == "connected"
end

---@param box? NodeBox
---@return boolean
local function is_whole(box)
    if not box or box.type ~= "fixed" then
        return not box or box.type == "regular"
    end
    -- It is one box, or a list of them.
    local fixed = box.fixed or {}
    local only = #fixed == 1 and fixed[1] or fixed
    return type(only[1]) == "number" and table.concat(only, " ") == table.concat(CUBE[1], " ")
end

---@param id integer A content id.
---@return integer kind
local function kind_of(id)
    local definition = core.registered_nodes[core.get_name_from_content_id(id)]
    if id == core.CONTENT_IGNORE or not definition then
        -- Objects collide with unknown nodes, and with "ignore", which is not generated yet.
        return shapes.CUBE
    elseif definition.walkable == false then
        return shapes.EMPTY
    end
    -- Before 5.9 the engine does not tell a mod how a node's boxes are turned or joined.
    local is_cube = not core.get_node_boxes or (is_whole(definition.collision_box) and is_whole(definition.node_box))
    return is_cube and shapes.CUBE or shapes.BOXES
end

---By content id: EMPTY, CUBE or BOXES.
---@type table<integer, integer>
shapes.kinds = setmetatable({}, {
    __index = function(known, id)
        known[id] = kind_of(id)
        return known[id]
    end,
})

---@param value any A NodeBox, or a part of one.
---@return number extent How far its boxes reach from the node's centre, along any axis.
local function extent_of(value)
    local extent = type(value) == "number" and math.abs(value) or 0
    for _, part in pairs(type(value) == "table" and value or {}) do
        extent = math.max(extent, extent_of(part))
    end
    return extent
end

---@type number?
local overhang

---It must not be called until every mod has registered its nodes.
---@return number nodes How far any node's boxes reach out of it, as a tall fence's do.
function shapes.overhang()
    if not overhang then
        local extent = 0.5
        for name, definition in pairs(core.registered_nodes) do
            if shapes.kinds[core.get_content_id(name)] == shapes.BOXES then
                extent = math.max(extent, extent_of(definition.collision_box), extent_of(definition.node_box))
            end
        end
        -- The engine looks only one node beyond an object for what it collides with.
        overhang = math.min(extent - 0.5, 1)
    end
    return overhang
end

---By a node's name and param2, for those whose neighbours make no difference.
---@type table<string, Box[]>
local known_boxes = {}

---@param pos Vector A node's.
---@return Box[] boxes Relative to `pos`. They must not be changed.
function shapes.boxes_at(pos)
    local node = core.get_node(pos)
    local definition = core.registered_nodes[node.name]
    local kind = definition and shapes.kinds[core.get_content_id(node.name)] or shapes.CUBE
    if kind ~= shapes.BOXES then
        return kind == shapes.CUBE and CUBE or {}
    elseif is_connected(assert(definition)) then
        return core.get_node_boxes("collision_box", pos)
    end
    local key = node.name .. " " .. node.param2
    known_boxes[key] = known_boxes[key] or core.get_node_boxes("collision_box", pos)
    return known_boxes[key]
end

return shapes
