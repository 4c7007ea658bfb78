-- Has the script take the server away, digs meanwhile, and sees how the turret recovers.
--
-- The game and the script signal each other with empty files in the world's folder.

local import = ...
local hills = import("hills") --[[@as Hills]]

---@param name string
local function signal(name)
    assert(io.open(core.get_worldpath() .. "/" .. name, "w")):close()
end

---@param name string
local function await(name)
    while table.indexof(core.get_dir_list(core.get_worldpath(), false), name) < 0 do
        coroutine.yield()
    end
end

---@param booth Booth With its window shut, as it is left.
---@param kind "hang"|"restart"
---@return table results
return function(booth, kind)
    signal(kind .. ".begin")
    await(kind .. ".begun")
    for _, pos in ipairs(booth.window) do
        core.dig_node(pos)
    end
    local during = booth:shoot()
    signal(kind .. ".end")
    await(kind .. ".ended")

    local start = core.get_us_time()
    local open = booth:shoot_when_available()
    local seconds = (core.get_us_time() - start) / 1e6
    for _, pos in ipairs(booth.window) do
        core.place_node(pos, { name = hills.STONE })
    end
    return { during = during, open = open, seconds = seconds, shut = booth:shoot_when_available() }
end
