#nullable enable
using System;

namespace Leadshot
{
    /// <summary>An <see cref="Engine"/>'s call failed or was refused, in this process or on a server.</summary>
    public sealed class CallException : Exception
    {
        internal CallException(RequestError error) : base(error.Message) => (Code, Field) = (error.Code, error.Field);

        /// <summary>A gRPC status code.</summary>
        public int Code { get; }

        /// <summary>Such as "projectile.speed". It may be empty.</summary>
        public string Field { get; }
    }
}
