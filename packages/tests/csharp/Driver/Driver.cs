// Drives the C# package's World for the tests. remote.py describes the exchange.

using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using Leadshot;

// A game may run where numbers have a decimal comma.
CultureInfo.DefaultThreadCurrentCulture = new CultureInfo("") { NumberFormat = { NumberDecimalSeparator = "," } };
using var input = new StreamReader(Console.OpenStandardInput());
using var output = new StreamWriter(Console.OpenStandardOutput()) { AutoFlush = true };

Json lastRequest = new();
World world = Open(Json.Parse(input.ReadLine()).Items);
while (input.ReadLine() is string line)
{
    try
    {
        output.WriteLine(Json.Parse(line).Items.Select(command => Call(command.Items)).ToArray().Last());
    }
    catch (Exception error) when (error is ArgumentException or InvalidOperationException or FormatException)
    {
        output.WriteLine(new Json { ["raised"] = error.Message });
    }
}

static World Open(IReadOnlyList<Json> arguments)
{
    Json given = arguments[1];
    var options = new WorldOptions { Token = given["token"].Text, Timeout = given["timeout"].Number, Level = given["level"].Text };
    if (given["caCert"].Exists) options.CaCert = given["caCert"].Text;
    if (given["maxObstacles"].Exists) options.MaxObstacles = (int)given["maxObstacles"].Number;
    if (given["maxTracks"].Exists) options.MaxTracks = (int)given["maxTracks"].Number;
    if (given["maxMemories"].Exists) options.MaxMemories = (int)given["maxMemories"].Number;
    return new World(arguments[0].Text, options);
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
