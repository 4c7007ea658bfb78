#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Leadshot
{
    /// <summary>A World's link to a server: what each call carries, and what to do when one fails.</summary>
    sealed class RemoteLink : ILink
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
        IReadOnlyList<RequestError> errors = Array.Empty<RequestError>();
        double sentAt;
        bool sentEverything, justRestored;

        public RemoteLink(Connection connection, double timeout, State state, Asks asks, Memories memories)
        {
            (this.timeout, this.state, this.asks, this.memories) = (timeout, state, asks, memories);
            caller = new Caller(connection, () =>
            {
                state.MarkUnsent();
                memories.MarkUnsent();
            });
        }

        public double Delay => roundTrips.Append(0).Max();

        public IReadOnlyList<RequestError> Tick(double now, List<Answer> answers)
        {
            Collect(now, answers);
            if (outage != null) asks.FailWaiting(outage, answers);
            if (caller.IsFree) Send(now);
            asks.FailWaiting(Late, answers, olderThan: timeout);
            return errors;
        }

        // Only a tick sends anything to a server.
        public void Flush() { }

        public void Close() => caller.Close();

        void Collect(double now, List<Answer> answers)
        {
            errors = Array.Empty<RequestError>();
            if (caller.Poll() is not Reply reply) return;
            if (reply.Error != null)
            {
                (errors, outage) = (memories.Fail(reply.Error).Prepend(reply.Error).ToArray(), reply.Error);
                asks.FailSent(reply.Error, answers);
                return;
            }
            memories.Answer(reply.Tick);
            errors = reply.Tick["errors"].Items.Select(error => new RequestError(error)).ToArray();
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
            else if (isWhole && TakeRestore() is string restore)
            {
                // Alone, because the server takes an empty tick as the repeat of any call.
                caller.Send(Array.Empty<string>(), new[] { restore });
            }
            else if (asks.AreWaiting || caller.IsDue || state.HasChanges || memories.IsSaving)
            {
                IReadOnlyList<string> changes = state.TakeChanges();
                sentEverything = !state.HasChanges;
                // Asks wait until every wall is in, and until the delay has been measured.
                bool ready = sentEverything && roundTrips.Count > 0;
                caller.Send(changes, ready ? asks.Take(now + Delay).Concat(memories.TakeSave()) : Array.Empty<string>());
            }
        }

        // Never twice running, so that asks get by.
        string? TakeRestore()
        {
            string? restore = justRestored ? null : memories.TakeRestore();
            justRestored = restore != null;
            return restore;
        }
    }
}
