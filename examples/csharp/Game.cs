namespace Example;

readonly record struct Vec(double X, double Y, double Z)
{
    public static Vec operator +(Vec a, Vec b) => new(a.X + b.X, a.Y + b.Y, a.Z + b.Z);
    public static Vec operator -(Vec a, Vec b) => new(a.X - b.X, a.Y - b.Y, a.Z - b.Z);
    public static Vec operator *(Vec v, double factor) => new(v.X * factor, v.Y * factor, v.Z * factor);
    public double Length() => Math.Sqrt(X * X + Y * Y + Z * Z);
}

readonly record struct Target(Vec Position, Vec Velocity)
{
    public Target After(double seconds) => this with { Position = Position + Velocity * seconds };
}

readonly record struct Launch(double Delay, Vec Position, Vec Velocity);

/// <summary>The game: a gun at the origin, four targets and a boulder. It knows nothing of leadshot.</summary>
static class Game
{
    public const double MuzzleSpeed = 60;
    public const double Lifetime = 3;
    public const double BoulderRadius = 4;
    const double TargetRadius = 0.5;
    // Short enough that a projectile cannot skip over a target.
    const double FlightStep = 1.0 / 240;

    public static readonly Vec Gravity = new(0, -9.81, 0);
    public static readonly Vec BoulderCenter = new(-20, 0, 0);

    public static readonly Dictionary<string, Target> Targets = new()
    {
        ["runner"] = new(new(40, 0, 0), new(0, 0, 5)),
        ["drone"] = new(new(30, 20, -10), new(-4, 0, -8)),
        ["sentry"] = new(new(-30, 0, 0), default), // Behind the boulder.
        ["jet"] = new(new(100, 50, 0), new(90, 0, 0)), // It outruns the shot.
    };

    /// <summary>Flies a projectile until it meets the target or the boulder, or expires.</summary>
    public static bool Hits(Launch launch, Target target)
    {
        for (double age = 0; age < Lifetime; age += FlightStep)
        {
            Vec position = launch.Position + launch.Velocity * age + Gravity * (age * age / 2);
            if ((position - BoulderCenter).Length() < BoulderRadius) return false;
            if ((position - target.After(launch.Delay + age).Position).Length() < TargetRadius) return true;
        }
        return false;
    }

    /// <summary>The fallback: leads the target and allows for drop, blind to cover and range.</summary>
    public static Launch LinearLead(Target target)
    {
        Vec aim = target.Position;
        for (int pass = 0; pass < 3; pass++)
        {
            double time = aim.Length() / MuzzleSpeed;
            aim = target.After(time).Position - Gravity * (time * time / 2);
        }
        return new Launch(0, default, aim * (MuzzleSpeed / aim.Length()));
    }
}
