using Leadshot;

namespace Example;

/// <summary>Answers each line of standard input, an InterceptRequest in JSON, with a line of JSON.</summary>
static class Ask
{
    public static void AnswerAll(World world)
    {
        while (Console.ReadLine() is string line)
        {
            world.Ask("line", Json.Parse(line));
            IReadOnlyList<Answer> answers;
            // The game's clock stands still, so no delay is added.
            while ((answers = world.Tick(0)).Count == 0) Thread.Sleep(1);
            Console.WriteLine(answers[0].Error is { } error ? new Json { ["code"] = error.Code, ["message"] = error.Message } : answers[0].Response);
        }
    }
}
