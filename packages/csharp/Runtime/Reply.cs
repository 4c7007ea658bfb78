#nullable enable

namespace Leadshot
{
    /// <summary>How a call ended: with a response, or else with an error.</summary>
    sealed class Reply
    {
        public Reply(Json response) => Response = response;

        public Reply(RequestError error) => Error = error;

        public Reply(StatusCode code, string message) : this(new RequestError(code, message)) { }

        public Json Response { get; } = Json.Missing;

        /// <summary>The InterceptStreamResponse of a TickWorld call.</summary>
        public Json Tick => Response["tick"];

        public RequestError? Error { get; }

        /// <summary>The server was busy. A call that is too large has the same code.</summary>
        public bool WasShed { get; set; }
    }
}
