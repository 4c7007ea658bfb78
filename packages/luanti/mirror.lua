-- Which chunks the turrets need, and how the server's copies of them differ from the map.

local import = ...
local map = import("map") --[[@as MapReader]]

---Microseconds a tick for reading the map. One chunk is read however long it takes.
local READ_BUDGET = 2000
---Microseconds from one routine rereading of a chunk to the next.
local REVIEW_INTERVAL = 250000
---A call takes chunks until it reaches either of these, so that it can be answered within a tick.
local CALL_CHUNKS, CALL_BYTES = 64, 128 * 1024

---@class Chunk
---@field id string
---@field least Vector Its first node.
---@field users integer How many turrets need it.
---@field obstacles? string|false As `map.read_chunk` last gave them.
---@field on_server? boolean Whether the server may have any of its obstacles.
---@field sent_in? integer The revision that last changed the server's copy.

---@class Mirror
---@field revision integer Counts the calls to `take_changes`.
---@field private chunks table<integer, Chunk> By `key_of`.
---@field private unread table<Chunk, true> New, or known to have changed.
---@field private unsent table<Chunk, true> The server's copy differs from `obstacles`.
---@field private to_review Chunk[] What is left of this round of rereading.
---@field private review_at number
local Mirror = {}
Mirror.__index = Mirror

---@param pos Vector A place in the map.
---@return Vector index Which chunk it is in.
local function index_of(pos)
    return (vector.round(pos) / map.CHUNK):floor()
end

local key_of = core.hash_node_position

---@return Mirror
function Mirror.new()
    local fields = { revision = 0, chunks = {}, unread = {}, unsent = {}, to_review = {}, review_at = 0 }
    return setmetatable(fields, Mirror)
end

---Begins to mirror every chunk that comes within `radius` of `center`.
---@param center Vector
---@param radius number
---@return Chunk[] region To be given back to `release`.
function Mirror:acquire(center, radius)
    local region, first, last = {}, index_of(center:subtract(radius)), index_of(center:add(radius))
    for z = first.z, last.z do
        for y = first.y, last.y do
            for x = first.x, last.x do
                local index = vector.new(x, y, z)
                local least = index * map.CHUNK
                local above_least = vector.combine(center, least:subtract(0.5), math.max)
                local nearest = vector.combine(above_least, least:add(map.CHUNK - 0.5), math.min)
                if nearest:distance(center) <= radius then
                    region[#region + 1] = self:use(index)
                end
            end
        end
    end
    return region
end

---@private
---@param index Vector
---@return Chunk
function Mirror:use(index)
    local key = key_of(index)
    local chunk = self.chunks[key]
        or { id = ("%d,%d,%d"):format(index.x, index.y, index.z), least = index * map.CHUNK, users = 0 }
    self.chunks[key], chunk.users = chunk, chunk.users + 1
    if chunk.users == 1 then
        self.unread[chunk] = true
    end
    return chunk
end

---@param region Chunk[]
function Mirror:release(region)
    for _, chunk in ipairs(region) do
        chunk.users = chunk.users - 1
        if chunk.users == 0 then
            chunk.obstacles, self.unread[chunk], self.unsent[chunk] = nil, nil, true
            self:drop_if_unused(chunk)
        end
    end
end

---A chunk is remembered until the server has been told to remove it.
---@private
---@param chunk Chunk
function Mirror:drop_if_unused(chunk)
    if chunk.users == 0 and not chunk.on_server then
        self.chunks[key_of(index_of(chunk.least))], self.unsent[chunk] = nil, nil
    end
end

---@return boolean
function Mirror:is_empty()
    return next(self.chunks) == nil
end

---@param region Chunk[]
---@return boolean current Whether all that is known of it has been taken to be sent.
function Mirror:is_current(region)
    for _, chunk in ipairs(region) do
        if self.unread[chunk] or self.unsent[chunk] then
            return false
        end
    end
    return true
end

---Notes that the node at `pos` may have changed, and with it any fence or pane that joins it.
---@param pos Vector
function Mirror:invalidate(pos)
    for axis = 1, 3 do
        for step = -1, 1, 2 do
            local neighbour = vector.new(pos.x, pos.y, pos.z)
            neighbour[axis] = neighbour[axis] + step
            local chunk = self.chunks[key_of(index_of(neighbour))]
            if chunk and chunk.users > 0 then
                self.unread[chunk] = true
            end
        end
    end
end

---@private
---@param chunk Chunk
---@return boolean loaded
function Mirror:read(chunk)
    local obstacles = map.read_chunk(chunk.id, chunk.least)
    self.unread[chunk] = nil
    -- A chunk that has been unloaded cannot change, so its last copy stands.
    if obstacles ~= nil and obstacles ~= chunk.obstacles then
        chunk.obstacles = obstacles
        self.unsent[chunk] = (obstacles or chunk.on_server) and true or nil
    end
    return obstacles ~= nil
end

---Rereads the chunks that hold these nodes, so that any changes in them go with the next call.
---@param nodes Vector[]
---@param revision integer
---@return boolean known Whether the server had all of those chunks then as they are now.
function Mirror:confirm(nodes, revision)
    local known, seen = true, {}
    for _, node in ipairs(nodes) do
        local key = key_of(index_of(node))
        if not seen[key] then
            local chunk = self.chunks[key]
            local is_read = chunk ~= nil and chunk.users > 0 and self:read(chunk)
            known = known and is_read and not self.unsent[chunk] and (chunk.sent_in or 0) <= revision
            seen[key] = true
        end
    end
    return known
end

---Rereads the next chunk in turn, as the engine announces only what players dig and place.
---@private
function Mirror:review_one()
    if #self.to_review == 0 then
        for _, chunk in pairs(self.chunks) do
            self.to_review[#self.to_review + 1] = chunk
        end
    end
    local chunk = table.remove(self.to_review)
    if chunk and chunk.users > 0 then
        self:read(chunk)
    end
end

---Does one tick's share of reading.
function Mirror:read_some()
    local start = core.get_us_time()
    for chunk in pairs(self.unread) do
        self:read(chunk)
        if core.get_us_time() > start + READ_BUDGET then
            return
        end
    end
    if start >= self.review_at then
        self.review_at = start + REVIEW_INTERVAL
        self:review_one()
    end
end

---Takes the changes for one call, which must then reach the server or be followed by `resend`.
---@return string[] puts Obstacles, in JSON.
---@return string[] removes Ids, in JSON.
function Mirror:take_changes()
    local puts, removes, chunks, bytes = {}, {}, 0, 0
    self.revision = self.revision + 1
    for chunk in pairs(self.unsent) do
        if chunks == CALL_CHUNKS or bytes >= CALL_BYTES then
            break
        end
        -- The server removes before it puts, and the chunk may no longer have both obstacles.
        removes[#removes + 1] = chunk.on_server and map.obstacle_ids(chunk.id) or nil
        puts[#puts + 1] = chunk.obstacles or nil
        chunks, bytes = chunks + 1, bytes + #(chunk.obstacles or "")
        chunk.on_server, chunk.sent_in, self.unsent[chunk] = chunk.obstacles and true, self.revision, nil
        self:drop_if_unused(chunk)
    end
    return puts, removes
end

---Starts again, for a world that is empty. The map is not read again.
function Mirror:resend()
    for _, chunk in pairs(self.chunks) do
        chunk.on_server, self.unsent[chunk] = nil, chunk.obstacles and true or nil
        self:drop_if_unused(chunk)
    end
end

return Mirror
