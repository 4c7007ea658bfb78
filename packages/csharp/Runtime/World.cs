#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Leadshot
{
    /// <summary>A game's obstacles and tracks, kept on a server, and the shots that it asks for there.</summary>
    /// <remarks>
    /// No method waits for the network, or throws because of it. Use a World from one thread. Every
    /// message is copied, so the game may change it afterwards.
    /// </remarks>
    public sealed class World : IDisposable
    {
        // The delay is the longest of this many round trips, since an early answer can wait.
        const int RoundTrips = 8;

        static readonly RequestError Late = new(StatusCode.DeadlineExceeded, "the ask could not be sent in time");

        readonly State state;
        readonly Asks asks;
        readonly Memories memories;
        readonly Caller caller;
        readonly double timeout;
        readonly Queue<double> roundTrips = new();
        // The last failure, until the server has the whole world again.
        RequestError? outage;
        double sentAt;
        bool sentEverything, closed;

        /// <param name="address"><c>HOST:PORT</c>, or <c>https://HOST:PORT</c> for TLS with the system's authorities.</param>
        /// <param name="options">Null for the defaults.</param>
        public World(string address = "127.0.0.1:50051", WorldOptions? options = null)
        {
            options ??= new WorldOptions();
            state = new State(options);
            asks = new Asks(state);
            memories = new Memories(options.MaxMemories);
            caller = new Caller(new Connection(address, options), () =>
            {
                state.MarkUnsent();
                memories.MarkUnsent();
            });
            timeout = options.Timeout;
        }

        /// <summary>Seconds of game time from sending to collecting. It is added to each shooter's delay.</summary>
        public double Delay => roundTrips.Append(0).Max();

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
        public void Save() => memories.Save();

        /// <summary>Returns a copy of the newest memory of each learnAs name, for the game to store.</summary>
        public IReadOnlyDictionary<string, byte[]> Memories() => memories.Kept();

        /// <summary>Puts a stored memory in place of what the name has learnt.</summary>
        public void Restore(string name, byte[] data) => memories.Restore(name, data);

        /// <summary>Asks for the shot of an InterceptRequest, in place of any ask with this key that has not been sent yet.</summary>
        public void Ask(string key, Json request) => asks.Add(key, request);

        /// <summary>Sends what is new, and returns the answers that have come. Call it at the end of every tick.</summary>
        /// <param name="now">The game's time, in seconds.</param>
        public IReadOnlyList<Answer> Tick(double now)
        {
            if (closed) throw new ObjectDisposedException(nameof(World));
            if (!double.IsFinite(now)) throw new ArgumentOutOfRangeException(nameof(now), "It must be finite.");
            var answers = new List<Answer>();
            asks.Stamp(now);
            memories.Advance(now);
            Collect(now, answers);
            if (outage != null) asks.FailWaiting(outage, answers);
            if (caller.IsFree) Send(now);
            asks.FailWaiting(Late, answers, olderThan: timeout);
            return answers;
        }

        /// <summary>Ends the world on the server, in the background. Open asks get no answer.</summary>
        public void Dispose()
        {
            if (!closed) caller.Close();
            closed = true;
        }

        void Collect(double now, List<Answer> answers)
        {
            Errors = Array.Empty<RequestError>();
            if (caller.Poll() is not Reply reply) return;
            if (reply.Error != null)
            {
                (Errors, outage) = (memories.Fail(reply.Error).Prepend(reply.Error).ToArray(), reply.Error);
                asks.FailSent(reply.Error, answers);
                return;
            }
            memories.Answer(reply.Tick);
            Errors = reply.Tick["errors"].Items.Select(error => new RequestError(error)).ToArray();
            roundTrips.Enqueue(now - sentAt);
            if (roundTrips.Count > RoundTrips) roundTrips.Dequeue();
            if (sentEverything) outage = null;
            asks.Answer(reply.Tick, answers);
        }

        void Send(double now)
        {
            sentAt = now;
            // Memories follow the tracks, or the samples that are sent again would be learnt twice.
            bool isWhole = sentEverything && outage == null;
            if (caller.MustRetry)
            {
                caller.Retry();
            }
            else if (isWhole && memories.TakeRestore() is string restore)
            {
                // Alone, because the server takes an empty tick as the repeat of any call.
                caller.Send(Array.Empty<string>(), new[] { restore });
            }
            else if (asks.AreWaiting || caller.IsDue || state.HasChanges || IsSaving)
            {
                IReadOnlyList<string> changes = state.TakeChanges();
                sentEverything = !state.HasChanges;
                // Asks wait until every wall is in, and until the delay has been measured.
                bool ready = sentEverything && roundTrips.Count > 0;
                caller.Send(changes, ready ? asks.Take(now + Delay).Concat(memories.TakeSave()) : Array.Empty<string>());
            }
        }
    }
}
