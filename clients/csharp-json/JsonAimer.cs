namespace Example;

/// <summary>Aims by InterceptBatch on the JSON route.</summary>
sealed class JsonAimer(JsonChannel channel) : IAimer
{
    public async Task<Answer[]> AimAsync(IEnumerable<Target> targets, double delay)
    {
        var projectile = new { speed = World.MuzzleSpeed, gravity = World.Gravity, lifetime = World.Lifetime };
        var boulder = new { id = "boulder", sphere = new { center = World.BoulderCenter, radius = World.BoulderRadius } };
        var batch = new
        {
            surroundings = new { obstacles = new[] { boulder } },
            requests = targets.Select(target => new { shooter = new { delay }, target, projectile }),
        };
        BatchResponse response = await channel.CallAsync<BatchResponse>("InterceptBatch", batch);
        return [.. (response.Results ?? []).Select(ToAnswer)];
    }

    static Answer ToAnswer(Result result)
    {
        var (outcome, shot, blockedBy) = result.Response
            ?? throw new InvalidOperationException($"leadshot refused a request: {result.Error?.Message}");
        return new Answer(outcome, new Launch(shot.LaunchTime, shot.LaunchPosition, shot.LaunchVelocity), blockedBy);
    }

    // Protobuf JSON leaves out a field that is zero or empty, so each must default to that.
    sealed record BatchResponse(Result[]? Results);
    sealed record Result(Response? Response, RequestError? Error);
    sealed record Response(string Outcome, Shot Shot, string BlockedBy = "");
    sealed record Shot(double LaunchTime, Vec LaunchPosition, Vec LaunchVelocity);
    sealed record RequestError(string Message = "");
}
