using Leadshot;

namespace Example;

/// <summary>A game loop that fires round after round at four targets. It fails if a solved shot misses.</summary>
static class Loop
{
    const double Tick = 1.0 / 60;
    const int Rounds = 20;

    public static int Play(World world)
    {
        world.PutObstacle(new() { ["id"] = "boulder", ["sphere"] = new() { ["center"] = ToWire(Game.BoulderCenter), ["radius"] = Game.BoulderRadius } });
        List<string> events = [];
        double launchTime = 0;
        for (int tick = 0, asked = 0; events.Count < Rounds * Game.Targets.Count; tick++)
        {
            double now = tick * Tick;
            if (events.Count == asked)
            {
                foreach (var (name, target) in Game.Targets) world.Ask(name, Request(target.After(now)));
                asked += Game.Targets.Count;
            }
            foreach (Answer answer in world.Tick(now))
            {
                Target target = Game.Targets[answer.Key];
                events.Add(answer.Error == null ? Act(answer.Response, target.After(answer.Time)) : FallBack(target.After(now)));
                if (answer.Error == null) launchTime = answer.Response["shot"]["launchTime"].Number;
                else Console.Error.WriteLine($"{answer.Key}: {answer.Error}");
            }
            Thread.Sleep(TimeSpan.FromSeconds(Tick));
        }

        foreach (var (name, count) in events.Order().CountBy(name => name)) Console.WriteLine($"{name}: {count}");
        Console.WriteLine($"last launch time: {launchTime * 1e6:F0} us");
        return events.Contains("miss") ? 1 : 0;
    }

    static Json Request(Target target) => new()
    {
        ["target"] = new() { ["position"] = ToWire(target.Position), ["velocity"] = ToWire(target.Velocity) },
        ["projectile"] = new() { ["speed"] = Game.MuzzleSpeed, ["gravity"] = ToWire(Game.Gravity), ["lifetime"] = Game.Lifetime },
    };

    /// <summary>Fires or holds fire, and says what came of it.</summary>
    static string Act(Json response, Target target) => response["outcome"].Text switch
    {
        "OUTCOME_HIT" => Game.Hits(ToLaunch(response["shot"]), target) ? "hit" : "miss",
        "OUTCOME_BLOCKED" => $"blocked by {response["blockedBy"].Text}",
        "OUTCOME_UNREACHABLE" or "OUTCOME_EXPIRED" => "out of reach",
        "OUTCOME_OUT_OF_TRAVERSE" => "out of traverse",
        _ => "undecided", // ITERATION_LIMIT, or an outcome newer than this game.
    };

    static string FallBack(Target target) => Game.Hits(Game.LinearLead(target), target) ? "fallback hit" : "fallback miss";

    static Launch ToLaunch(Json shot) => new(shot["launchTime"].Number, FromWire(shot["launchPosition"]), FromWire(shot["launchVelocity"]));

    static Json ToWire(Vec v) => Json.Vec3(v.X, v.Y, v.Z);

    static Vec FromWire(Json v) => new(v["x"].Number, v["y"].Number, v["z"].Number);
}
