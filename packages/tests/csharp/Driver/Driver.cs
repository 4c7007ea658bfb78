// Drives the C# package's World for the tests. remote.py describes the exchange.

using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Threading;
using System.Threading.Tasks;
using Leadshot;

// A game may run where numbers have a decimal comma.
CultureInfo.DefaultThreadCurrentCulture = new CultureInfo("") { NumberFormat = { NumberDecimalSeparator = "," } };
using var input = new StreamReader(Console.OpenStandardInput());
using var output = new StreamWriter(Console.OpenStandardOutput()) { AutoFlush = true };

Json lastRequest = new();
Engine engine = null!;
IReadOnlyList<Json> arguments = Json.Parse(input.ReadLine()).Items;
World world = !arguments[0].Exists ? new()
    : arguments[0].Text == "" ? new(new Engine(), Options(arguments[1]))
    : new(arguments[0].Text, Options(arguments[1]));
while (input.ReadLine() is string line)
{
    try
    {
        output.WriteLine(Json.Parse(line).Items.Select(command => Call(command.Items)).ToArray().Last());
    }
    catch (Exception error) when (error is ArgumentException or InvalidOperationException or FormatException or CallException or IOException or DllNotFoundException)
    {
        output.WriteLine(new Json { ["raised"] = error.Message });
    }
}

static WorldOptions Options(Json given)
{
    var options = new WorldOptions { Token = given["token"].Text, Timeout = given["timeout"].Number, Level = given["level"].Text };
    if (given["caCert"].Exists) options.CaCert = given["caCert"].Text;
    if (given["maxObstacles"].Exists) options.MaxObstacles = (int)given["maxObstacles"].Number;
    if (given["maxTracks"].Exists) options.MaxTracks = (int)given["maxTracks"].Number;
    if (given["maxMemories"].Exists) options.MaxMemories = (int)given["maxMemories"].Number;
    return options;
}

Json Call(IReadOnlyList<Json> command)
{
    switch (command[0].Text)
    {
        case "putObstacle": world.PutObstacle(command[1]); break;
        case "removeObstacle": world.RemoveObstacle(command[1].Text); break;
        case "observe": world.Observe(WithVectors(command[1])); break;
        case "forget": world.Forget(command[1].Text); break;
        case "reportFired": world.ReportFired(command[1]); break;
        case "ask": world.Ask(command[1].Text, lastRequest = WithVectors(command[2])); break;
        case "lastRequest": return new Json { ["request"] = lastRequest };
        case "save": world.Save(); break;
        case "restore": world.Restore(command[1].Text, Convert.FromBase64String(command[2].Text)); break;
        case "memories":
            return new Json { ["memories"] = world.Memories().Select(kept => (Json)new Json[] { kept.Key, Convert.ToBase64String(kept.Value) }).ToArray() };
        case "close": world.Dispose(); break;
        case "openEngine": engine = new Engine(command[1].Text, EngineOptions(command[2])); break;
        case "openWorld": world = new World(engine, Options(command[1])); break;
        case "dropWorldOnEngine": return DropWorldOnEngine();
        case "load": engine.Load(command[1].Text, command.Count > 2 ? Convert.FromBase64String(command[2].Text) : null); break;
        case "closeEngine": engine.Dispose(); break;
        case "call": return CallEngine(command[1].Text, command[2]);
        case "callInThreadsAndClose": return CallInThreadsAndClose(command[1].Items);
        case "parse": return new Json { ["parsed"] = Json.Parse(command[1].Text) };
        case "tick":
            return new Json
            {
                ["answers"] = world.Tick(command[1].Number).Select(DescribeAnswer).ToArray(),
                ["errors"] = world.Errors.Select(DescribeError).ToArray(),
                ["delay"] = world.Delay,
                ["isSaving"] = world.IsSaving,
            };
    }
    return new Json();
}

static Json DropWorldOnEngine()
{
    World? kept = null;
    WeakReference handle = null!;
    // Each step has a thread of its own, so that no stale reference is left on a stack.
    static void RunAndCollect(ThreadStart step)
    {
        var thread = new Thread(step);
        thread.Start();
        thread.Join();
        GC.Collect();
        GC.WaitForPendingFinalizers();
    }
    RunAndCollect(() =>
    {
        var local = new Engine();
        handle = new WeakReference(typeof(Engine).GetField("native", BindingFlags.Instance | BindingFlags.NonPublic)!.GetValue(local));
        kept = new World(local);
    });
    RunAndCollect(() => kept!.Tick(0));
    bool held = handle.IsAlive;
    RunAndCollect(() => kept = null);
    return new Json { ["held"] = held, ["freed"] = !handle.IsAlive };
}

static EngineOptions EngineOptions(Json given) => new()
{
    Token = given["token"].Text,
    Timeout = given["timeout"].Exists ? given["timeout"].Number : 1,
    Ceilings = given["ceilings"].Exists ? given["ceilings"] : null,
};

Json CallEngine(string method, Json request)
{
    try
    {
        return new Json
        {
            ["response"] = method switch
            {
                "InterceptBatch" => engine.InterceptBatch(request),
                "InterceptVolley" => engine.InterceptVolley(request),
                "SelectTarget" => engine.SelectTarget(request),
                "AssignTargets" => engine.AssignTargets(request),
                _ => engine.Intercept(request),
            },
        };
    }
    catch (CallException error)
    {
        return new Json { ["error"] = new() { ["code"] = error.Code, ["message"] = error.Message, ["field"] = error.Field } };
    }
}

// A thread repeats each request until the engine is closed under it, and gives the distinct responses.
Json CallInThreadsAndClose(IReadOnlyList<Json> requests)
{
    using var busy = new CountdownEvent(requests.Count);
    Json Repeat(Json request)
    {
        var responses = new HashSet<string>();
        try
        {
            for (int count = 1; ; count++)
            {
                responses.Add(engine.Intercept(request).ToString());
                if (count == 100) busy.Signal();
            }
        }
        catch (ObjectDisposedException)
        {
            return responses.Select(Json.Parse).ToArray();
        }
    }
    Task<Json>[] threads = requests.Select(request => Task.Factory.StartNew(() => Repeat(request), TaskCreationOptions.LongRunning)).ToArray();
    busy.Wait();
    engine.Dispose();
    return new Json { ["responses"] = Task.WhenAll(threads).Result };
}

static Json WithVectors(Json message)
{
    if (message["vec2"].Exists) return Json.Vec2(message["vec2"].Items[0].Number, message["vec2"].Items[1].Number);
    if (message["vec3"].Exists) return Json.Vec3(message["vec3"].Items[0].Number, message["vec3"].Items[1].Number, message["vec3"].Items[2].Number);
    string[] names = "shooter target projectile history walker position velocity up gravity aim previousDirection".Split(' ');
    foreach (string name in names.Where(name => message[name].Exists))
    {
        message[name] = WithVectors(message[name]);
    }
    return message;
}

static Json DescribeAnswer(Answer answer)
{
    var json = new Json { ["key"] = answer.Key, ["time"] = answer.Time };
    if (answer.Response.Exists) json["response"] = answer.Response;
    if (answer.Error != null) json["error"] = DescribeError(answer.Error);
    return json;
}

static Json DescribeError(RequestError error) => new() { ["code"] = error.Code, ["message"] = error.Message, ["field"] = error.Field };
