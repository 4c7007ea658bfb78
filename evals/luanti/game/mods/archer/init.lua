-- Runs the trials in turn, writes results.json in the world's folder, and stops the server.

local HEIGHT_ABOVE_HILLS = 8
---No mob gets farther away than this.
local RANGE = 64
---Where no hill is in the way, whatever the seed.
local IN_THE_SKY = vector.new(0, 30, 0)

local folder, modules = core.get_modpath(core.get_current_modname()), {}

---Runs one of this mod's files once, and hands it this function.
---@param name string
---@return any
local function import(name)
    modules[name] = modules[name] or assert(loadfile(folder .. "/" .. name .. ".lua"))(import)
    return modules[name]
end

local arrows = import("arrows") --[[@as Arrows]]
local hills = import("hills") --[[@as Hills]]
local Booth = import("booth") --[[@as Booth]]
local contest, digging, outage, refusals = import("contest"), import("digging"), import("outage"), import("refusals")
local grazing, stairs, stalls = import("grazing"), import("stairs"), import("stalls")

---@param muzzle Vector
---@return leadshot.Turret
local function add_archer(muzzle)
    return leadshot.add_turret({
        pos = muzzle,
        range = RANGE,
        speed = arrows.SPEED,
        gravity = arrows.GRAVITY,
        radius = arrows.RADIUS,
        physical = true,
    })
end

-- It is resumed once a tick, and each yield returns that tick's length.
local trials = coroutine.create(function()
    hills.generate()
    local muzzle = vector.new(0, hills.ground(0, 0) + HEIGHT_ABOVE_HILLS, 0)
    local turret = add_archer(muzzle)
    local results = { contest = contest(turret, muzzle, tonumber(core.settings:get("archer.chances"))) }
    turret:remove()

    turret = add_archer(IN_THE_SKY)
    local booth = Booth.new(turret, IN_THE_SKY)
    results.digging = digging(booth)
    results.stairs = stairs(booth, IN_THE_SKY)
    results.grazing = grazing(IN_THE_SKY)
    results.stalls = stalls(booth, IN_THE_SKY)
    results.hang = outage(booth, "hang")
    results.restart = outage(booth, "restart")
    results.refusals = refusals(turret, IN_THE_SKY)
    core.safe_file_write(core.get_worldpath() .. "/results.json", core.write_json(results))
    core.request_shutdown()
end)

core.register_globalstep(function(dtime)
    if coroutine.status(trials) == "suspended" then
        assert(coroutine.resume(trials, dtime))
    end
end)
