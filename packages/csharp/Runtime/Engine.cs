#nullable enable
using System;
using System.IO;

namespace Leadshot
{
    /// <summary>Answers in this process or, given an address, asks that server.</summary>
    /// <remarks>
    /// Each call waits for its answer, and throws a <see cref="CallException"/> if it fails. Any number of
    /// threads may use an Engine at once, and any number of Worlds may be opened on it.
    /// </remarks>
    public sealed class Engine : IDisposable
    {
        readonly string address;
        readonly EngineOptions options;
        // It has one of these two.
        readonly NativeEngine? native;
        readonly Connection? connection;
        volatile bool closed;

        /// <param name="address">Null to run in process. Otherwise <c>HOST:PORT</c>, or <c>https://HOST:PORT</c> for TLS with the system's authorities.</param>
        /// <param name="options">Null for the defaults.</param>
        public Engine(string? address = null, EngineOptions? options = null)
        {
            (this.address, this.options) = (address ?? "", options?.Copy() ?? new EngineOptions());
            if (this.address == "") native = new NativeEngine(this.options.Ceilings);
            else if (this.options.Ceilings == null) connection = new Connection(this.address, this.options);
            else throw new ArgumentException("Ceilings are for an engine in process: a server has its own flags.");
        }

        /// <summary>Takes in a level or a model, which requests then name by the file's stem. In process only.</summary>
        /// <param name="file">Its path or, with <paramref name="data"/>, just its name.</param>
        /// <param name="data">Its bytes, or null to read the file.</param>
        public void Load(string file, byte[]? data = null)
        {
            CheckOpen();
            if (file == null) throw new ArgumentNullException(nameof(file));
            if (native == null) throw new InvalidOperationException("Load is for an engine in process: a server has --levels and --models.");
            native.Load(file, data ?? File.ReadAllBytes(file));
        }

        /// <summary>Answers an InterceptRequest.</summary>
        public Json Intercept(Json request) => Call("Intercept", request);

        /// <summary>Answers an InterceptBatchRequest.</summary>
        public Json InterceptBatch(Json request) => Call("InterceptBatch", request);

        /// <summary>Answers an InterceptVolleyRequest.</summary>
        public Json InterceptVolley(Json request) => Call("InterceptVolley", request);

        /// <summary>Answers a SelectTargetRequest.</summary>
        public Json SelectTarget(Json request) => Call("SelectTarget", request);

        /// <summary>Answers an AssignTargetsRequest.</summary>
        public Json AssignTargets(Json request) => Call("AssignTargets", request);

        /// <summary>Frees the engine, or ends its connection. Dispose of its Worlds first.</summary>
        public void Dispose()
        {
            closed = true;
            native?.Dispose();
            connection?.Dispose();
        }

        internal ILink Link(State state, Asks asks, Memories memories)
        {
            CheckOpen();
            return native != null
                ? new LocalLink(native, state, asks, memories)
                : new RemoteLink(new Connection(address, options), options.Timeout, state, asks, memories);
        }

        Json Call(string method, Json request)
        {
            CheckOpen();
            string body = (request ?? throw new ArgumentNullException(nameof(request))).ToString();
            // A server's call runs on the thread pool, so waiting for it cannot deadlock a game's main thread.
            Reply reply = native?.Call(method, body) ?? connection!.Call(method, () => body).Result;
            return reply.Error == null ? reply.Response : throw new CallException(reply.Error);
        }

        void CheckOpen()
        {
            if (closed) throw new ObjectDisposedException(nameof(Engine), "The engine is closed.");
        }
    }
}
