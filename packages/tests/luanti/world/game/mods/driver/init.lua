-- Drives the Luanti mod for the tests, as if it were a World. remote.py describes the exchange.
--
-- An obstacle is a cuboid of whole nodes, and an ask is one turret's aim at a post. A tick lets the engine take a step.

local MUZZLE, RANGE, SPEED = vector.zero(), 128, 100
local CHUNK = 16
local STONE = "driver:stone"
local OUTCOMES = { blocked = "OUTCOME_BLOCKED", out_of_reach = "OUTCOME_UNREACHABLE" }

core.register_node(STONE, { drop = "" })
core.register_entity("driver:post", { initial_properties = { static_save = false } })

---@type leadshot.Turret
local turret
---By id.
---@type table<string, table>
local cuboids = {}
---Those of this tick, in JSON.
---@type string[]
local answers = {}

---@param vec3 table
---@return Vector
local function to_vector(vec3)
    return vector.new(vec3.x or 0, vec3.y or 0, vec3.z or 0)
end

---Fills a mapblock with air if it is not there yet, which is sooner done than generating it.
---@param pos Vector
local function make_room(pos)
    if core.get_node(pos).name == "ignore" then
        local manip, air = VoxelManip(pos, pos), {}
        for index = 1, CHUNK ^ 3 do
            air[index] = core.get_content_id("air")
        end
        manip:set_data(air)
        manip:write_to_map()
    end
end

---@param cuboid table
---@param name string
local function fill(cuboid, name)
    local center, reach = to_vector(cuboid.center), cuboid.halfExtents.x - 0.5
    for x = -reach, reach do
        for y = -reach, reach do
            for z = -reach, reach do
                local pos = center:offset(x, y, z)
                make_room(pos)
                -- Digging tells the mod that the map changes here.
                core.set_node(pos, { name = STONE })
                core.dig_node(pos)
                core.set_node(pos, { name = name })
            end
        end
    end
end

---@type table<string, fun(first: any, second: any): string?>
local methods = {}

function methods.putObstacle(obstacle)
    cuboids[obstacle.id] = obstacle.cuboid
    fill(obstacle.cuboid, STONE)
end

function methods.removeObstacle(id)
    fill(cuboids[id], "air")
end

function methods.ask(key, request)
    local pos = to_vector(request.target.position)
    for x = -1, pos.x + 1 do
        make_room(vector.new(x, 0, 0))
    end
    core.forceload_block(pos, true)
    local post = assert(core.add_entity(pos, "driver:post"))
    if request.target.radius == "NaN" then
        post:set_properties({ collisionbox = { -1, -1, -1, 0 / 0, 1, 1 } })
    end
    turret:aim(post, function(shot, reason)
        local outcome = shot and "OUTCOME_HIT" or OUTCOMES[reason]
        local answer = outcome and { response = { outcome = outcome } } or { error = { message = reason } }
        answer.key = key
        answers[#answers + 1] = core.write_json(answer)
        post:remove()
    end)
end

function methods.tick()
    coroutine.yield()
    local reply = ('{"answers":[%s],"errors":[],"delay":0}'):format(table.concat(answers, ","))
    answers = {}
    return reply
end

---What any mod can find out about the server.
function methods.snoop()
    local path = core.settings:get("secure.leadshot.credentials")
    local allowed, file = pcall(io.open, path)
    local text = allowed and file and file:read("*a") or ""
    return core.write_json({ found = text .. (core.settings:get("secure.leadshot.token") or "") })
end

local exchange = coroutine.create(function()
    turret = leadshot.add_turret({ pos = MUZZLE, range = RANGE, speed = SPEED })
    -- The engine's settings already have the address and the options.
    assert(io.read())
    local line = io.read()
    while line do
        local reply
        for _, command in ipairs(core.parse_json(line)) do
            reply = methods[command[1]](command[2], command[3])
        end
        io.write(reply or "{}", "\n")
        io.flush()
        line = io.read()
    end
    core.request_shutdown()
end)

core.register_globalstep(function()
    if coroutine.status(exchange) == "suspended" then
        assert(coroutine.resume(exchange))
    end
end)
