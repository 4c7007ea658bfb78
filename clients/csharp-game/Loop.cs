using System.Diagnostics;

namespace Example;

/// <summary>A game loop that asks for one batch of shots a tick. It fails if one of them misses.</summary>
static class Loop
{
    const double Tick = 1.0 / 30;
    const int Ticks = 21;

    public static async Task<int> PlayAsync(IAimer aimer)
    {
        List<string> events = [];
        double roundTrip = 0, launchTime = 0;
        using var clock = new PeriodicTimer(TimeSpan.FromSeconds(Tick));
        for (int tick = 0; tick < Ticks; tick++)
        {
            await clock.WaitForNextTickAsync();
            // Nothing is in sight on the first tick.
            Target[] targets = tick == 0 ? [] : [.. World.Targets.Select(target => target.After(tick * Tick))];
            long started = Stopwatch.GetTimestamp();
            try
            {
                Answer[] answers = await aimer.AimAsync(targets, roundTrip);
                roundTrip = Stopwatch.GetElapsedTime(started).TotalSeconds;
                if (answers.Length > 0) launchTime = answers[0].Launch.Delay;
                events.AddRange(answers.Zip(targets, Act));
            }
            catch (CallFailedException error)
            {
                Console.Error.WriteLine($"tick {tick}: {error.Message}");
                events.AddRange(targets.Select(FallBack));
            }
        }

        foreach (var (name, count) in events.Order().CountBy(name => name)) Console.WriteLine($"{name}: {count}");
        Console.WriteLine($"last launch time: {launchTime * 1e6:F0} us");
        return events.Contains("miss") ? 1 : 0;
    }

    /// <summary>Fires or holds fire, and says what came of it.</summary>
    static string Act(Answer answer, Target target) => answer.Outcome switch
    {
        "OUTCOME_HIT" => World.Hits(answer.Launch, target) ? "hit" : "miss",
        "OUTCOME_BLOCKED" => $"blocked by {answer.BlockedBy}",
        "OUTCOME_UNREACHABLE" or "OUTCOME_EXPIRED" => "out of reach",
        "OUTCOME_OUT_OF_TRAVERSE" => "out of traverse",
        _ => "undecided", // ITERATION_LIMIT, or an outcome newer than this client.
    };

    static string FallBack(Target target) =>
        World.Hits(World.LinearLead(target), target) ? "fallback hit" : "fallback miss";
}
