#nullable enable

namespace Leadshot
{
    /// <summary>An <see cref="Engine"/>'s settings, which it reads once.</summary>
    public sealed class EngineOptions
    {
        /// <summary>Sent to a server as a bearer token.</summary>
        public string? Token { get; set; }

        /// <summary>Use TLS, and trust only the authorities in this PEM text.</summary>
        public string? CaCert { get; set; }

        /// <summary>The deadline of each call to a server, in seconds.</summary>
        public double Timeout { get; set; } = 1;

        /// <summary>In process only. <c>{"max_work": 50000}</c> stands for the server's <c>--max-work 50000</c>.</summary>
        public Json? Ceilings { get; set; }

        internal EngineOptions Copy() => (EngineOptions)MemberwiseClone();
    }
}
