using System.Globalization;

namespace Example;

static class Settings
{
    public static readonly string Address = Read("LEADSHOT_SERVER", "127.0.0.1:50051");

    public static readonly double Timeout = double.Parse(Read("LEADSHOT_TIMEOUT", "1"), CultureInfo.InvariantCulture);

    static string Read(string name, string otherwise) => Environment.GetEnvironmentVariable(name) ?? otherwise;
}
