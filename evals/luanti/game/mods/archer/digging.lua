-- Opens and shuts the booth's window, and counts the ticks until the turret acts on it.

local import = ...
local hills = import("hills") --[[@as Hills]]

local ROUNDS = 3

---@param pos Vector
---@param name string
local function write_silently(pos, name)
    local manip = VoxelManip(pos, pos)
    manip:set_node_at(pos, { name = name })
    manip:write_to_map()
end

---Each is a way to open the window and to shut it. Only the first runs the engine's callbacks.
---@type table<string, fun(pos: Vector)[]>
local METHODS = {
    by_hand = {
        core.dig_node,
        function(pos)
            core.place_node(pos, { name = hills.STONE })
        end,
    },
    unannounced = {
        function(pos)
            write_silently(pos, "air")
        end,
        function(pos)
            write_silently(pos, hills.STONE)
        end,
    },
}

---@param booth Booth
---@param change fun(pos: Vector)
---@return table result Of an ask made in the same tick as the change.
local function shoot_after(booth, change)
    for _, pos in ipairs(booth.window) do
        change(pos)
    end
    local outcome, ticks = booth:shoot_when_available()
    return { outcome = outcome, ticks = ticks }
end

---@param booth Booth With its window shut, as it is left.
---@return table results
return function(booth)
    ---@type table<string, any>
    local results = { at_first = booth:shoot_when_available() }
    for name, method in pairs(METHODS) do
        local dug, built = {}, {}
        for round = 1, ROUNDS do
            dug[round] = shoot_after(booth, method[1])
            built[round] = shoot_after(booth, method[2])
        end
        results[name] = { dug = dug, built = built }
    end
    return results
end
