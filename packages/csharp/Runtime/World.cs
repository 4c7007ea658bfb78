#nullable enable
using System;
using System.Collections.Generic;

namespace Leadshot
{
    /// <summary>A game's obstacles and tracks, in this process or on a server, and the shots that it asks for.</summary>
    /// <remarks>
    /// No method waits for the network, or throws because of it. Use a World from one thread. Every
    /// message is copied, so the game may change it afterwards.
    /// </remarks>
    public sealed class World : IDisposable
    {
        const string DefaultAddress = "127.0.0.1:50051";

        readonly State state;
        readonly Asks asks;
        readonly Memories memories;
        readonly ILink link;
        bool closed;

        /// <param name="address"><c>HOST:PORT</c>, or <c>https://HOST:PORT</c> for TLS with the system's authorities.</param>
        /// <param name="options">Null for the defaults.</param>
        public World(string address = DefaultAddress, WorldOptions? options = null) : this(ServerAt(address, options ?? new WorldOptions()), options) { }

        /// <param name="engine">The world runs where this does, with its Token, CaCert and Timeout, so <c>new World(new Engine())</c> is in this process.</param>
        /// <param name="options">Null for the defaults.</param>
        public World(Engine engine, WorldOptions? options = null)
        {
            if (engine == null) throw new ArgumentNullException(nameof(engine));
            options ??= new WorldOptions();
            state = new State(options);
            asks = new Asks(state);
            memories = new Memories(options.MaxMemories);
            link = engine.Link(state, asks, memories);
        }

        /// <summary>Seconds of game time from sending to collecting. It is added to each shooter's delay.</summary>
        public double Delay => link.Delay;

        /// <summary>What the last <see cref="Tick"/> learnt of: a call that failed, or changes that were refused.</summary>
        public IReadOnlyList<RequestError> Errors { get; private set; } = Array.Empty<RequestError>();

        /// <summary>Whether a memory that <see cref="Save"/> asked for has yet to come.</summary>
        public bool IsSaving => memories.IsSaving;

        /// <summary>Adds an Obstacle, in place of any with its id.</summary>
        public void PutObstacle(Json obstacle) => state.PutObstacle(obstacle);

        /// <summary>Drops the obstacle with this id, if there is one.</summary>
        public void RemoveObstacle(string id) => state.RemoveObstacle(id);

        /// <summary>Adds an Observation to its track. Its time is on the clock that <see cref="Tick"/> is given.</summary>
        public void Observe(Json observation) => memories.Observe(state.Observe(observation));

        /// <summary>Drops a track, as after a death or a teleport.</summary>
        public void Forget(string track) => state.Forget(track);

        /// <summary>Tells the server of a FiredShot, for it to learn from.</summary>
        public void ReportFired(Json shot) => state.ReportFired(shot);

        /// <summary>Asks for a fresh memory of each name that has been observed. Tick while <see cref="IsSaving"/>.</summary>
        public void Save()
        {
            memories.Save();
            if (!closed) link.Flush();
        }

        /// <summary>Returns a copy of the newest memory of each learnAs name, for the game to store.</summary>
        public IReadOnlyDictionary<string, byte[]> Memories() => memories.Kept();

        /// <summary>Puts a stored memory in place of what the name has learnt.</summary>
        public void Restore(string name, byte[] data)
        {
            memories.Restore(name, data);
            if (!closed) link.Flush();
        }

        /// <summary>Asks for the shot of an InterceptRequest, in place of any ask with this key that has not been sent yet.</summary>
        public void Ask(string key, Json request) => asks.Add(key, request);

        /// <summary>Sends what is new, and returns the answers that have come: in process, all of them. Call it at the end of every tick.</summary>
        /// <param name="now">The game's time, in seconds.</param>
        public IReadOnlyList<Answer> Tick(double now)
        {
            if (closed) throw new ObjectDisposedException(nameof(World));
            if (!double.IsFinite(now)) throw new ArgumentOutOfRangeException(nameof(now), "It must be finite.");
            var answers = new List<Answer>();
            asks.Stamp(now);
            memories.Advance(now);
            Errors = link.Tick(now, answers);
            return answers;
        }

        /// <summary>Ends the world, which a server does in the background. Open asks get no answer.</summary>
        public void Dispose()
        {
            if (!closed) link.Close();
            closed = true;
        }

        // It makes no call, so it has no socket to close: the world has a connection of its own.
        static Engine ServerAt(string address, WorldOptions options) =>
            new(string.IsNullOrEmpty(address) ? DefaultAddress : address, new EngineOptions { Token = options.Token, CaCert = options.CaCert, Timeout = options.Timeout });
    }
}
