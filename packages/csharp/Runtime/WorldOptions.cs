#nullable enable

namespace Leadshot
{
    /// <summary>A <see cref="World"/>'s settings, which it reads once.</summary>
    public sealed class WorldOptions
    {
        /// <summary>Sent as a bearer token.</summary>
        public string? Token { get; set; }

        /// <summary>Use TLS, and trust only the authorities in this PEM text.</summary>
        public string? CaCert { get; set; }

        /// <summary>Each call's deadline, in seconds.</summary>
        public double Timeout { get; set; } = 1;

        /// <summary>A level that the engine or the server has loaded.</summary>
        public string? Level { get; set; }

        /// <summary>One more throws an InvalidOperationException. The default is the server's.</summary>
        public int MaxObstacles { get; set; } = 10_000;

        /// <summary>One more throws an InvalidOperationException. The default is the server's.</summary>
        public int MaxTracks { get; set; } = 1000;

        /// <summary>How many names' memories to keep. The default is the server's. With 0, nothing is saved.</summary>
        public int MaxMemories { get; set; } = 128;
    }
}
