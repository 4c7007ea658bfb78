-- Times the leadshot mod on the game's thread, from outside it.

---@class Stopwatch
---@field elapsed number Microseconds on the wall clock, with any that other programs took meanwhile.
---@field processor number Microseconds of processor time, with any of the engine's other threads.
local stopwatch = { elapsed = 0, processor = 0 }

---@param sign integer 1 to count the function's time, or -1 to leave it out of a caller's.
---@param action function
---@return function
local function timed(sign, action)
    return function(...)
        local processor, elapsed = os.clock(), core.get_us_time()
        action(...)
        stopwatch.elapsed = stopwatch.elapsed + sign * (core.get_us_time() - elapsed)
        stopwatch.processor = stopwatch.processor + sign * (os.clock() - processor) * 1e6
    end
end

---Asks a turret for a shot. The callback is the game's own work, so its time is left out.
---@param turret leadshot.Turret
---@param target ObjectRef
---@param callback leadshot.Callback
---@param options? leadshot.AimOptions
function stopwatch.aim(turret, target, callback, options)
    timed(1, turret.aim)(turret, target, timed(-1, callback), options)
end

-- This mod depends on leadshot, so by now that has registered all its globalsteps.
core.register_on_mods_loaded(function()
    local source, found = "@" .. core.get_modpath("leadshot") .. "/", false
    for index, step in ipairs(core.registered_globalsteps) do
        if debug.getinfo(step, "S").source:sub(1, #source) == source then
            core.registered_globalsteps[index], found = timed(1, step), true
        end
    end
    assert(found, "leadshot has no globalstep to time")
end)

return stopwatch
