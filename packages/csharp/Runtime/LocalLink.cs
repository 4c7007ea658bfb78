#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Leadshot
{
    /// <summary>A World's link to an engine in this process, which answers each call as it is made.</summary>
    sealed class LocalLink : ILink
    {
        readonly NativeEngine engine;
        readonly State state;
        readonly Asks asks;
        readonly Memories memories;
        readonly string name = Guid.NewGuid().ToString("N");
        // Since the last tick.
        readonly List<RequestError> errors = new();
        long sequence;

        public LocalLink(NativeEngine engine, State state, Asks asks, Memories memories) =>
            (this.engine, this.state, this.asks, this.memories) = (engine, state, asks, memories);

        public double Delay => 0;

        public IReadOnlyList<RequestError> Tick(double now, List<Answer> answers)
        {
            if (CatchUp() is RequestError failure)
            {
                asks.FailWaiting(failure, answers);
            }
            else if (asks.AreWaiting)
            {
                Reply reply = Call(asks.Take(now));
                if (reply.Error != null) asks.FailSent(reply.Error, answers);
                else asks.Answer(reply.Tick, answers);
            }
            RequestError[] found = errors.ToArray();
            errors.Clear();
            return found;
        }

        public void Flush() => CatchUp();

        public void Close()
        {
            if (!engine.IsClosed) engine.Call("TickWorld", new Json { ["world"] = name, ["open"] = true, ["close"] = true }.ToString());
        }

        /// <summary>Gives the engine every change and memory, or else returns why it could not.</summary>
        RequestError? CatchUp()
        {
            if (engine.IsClosed) throw new ObjectDisposedException(nameof(Engine), "The engine is closed.");
            while (sequence == 0 || state.HasChanges)
            {
                if (Call(state.TakeChanges()).Error is not RequestError error) continue;
                // The good changes went with the bad, so the world must be built again.
                if (sequence > 0) memories.Save();
                FetchMemories();
                StartAgain();
                return error;
            }
            while (sequence > 0 && memories.TakeRestore() is string restore) Call(new[] { restore });
            FetchMemories();
            return sequence == 0 ? errors.Last() : null;
        }

        void FetchMemories()
        {
            while (sequence > 0 && memories.IsSaving && memories.TakeSave() is { Length: > 0 } save) Call(save);
        }

        /// <summary>The fields are those of an InterceptStreamRequest, as <c>"name":value</c>.</summary>
        Reply Call(IEnumerable<string> fields)
        {
            Reply reply = engine.Call("TickWorld", Caller.Head(name, sequence) + string.Join(",", fields) + "}}");
            if (reply.Error != null)
            {
                errors.AddRange(memories.Fail(reply.Error).Prepend(reply.Error));
                // A refusal leaves the engine's world as it was.
                if ((StatusCode)reply.Error.Code is not (StatusCode.InvalidArgument or StatusCode.ResourceExhausted)) StartAgain();
                return reply;
            }
            sequence++;
            memories.Answer(reply.Tick);
            errors.AddRange(reply.Tick["errors"].Items.Select(error => new RequestError(error)));
            return reply;
        }

        void StartAgain()
        {
            sequence = 0;
            state.MarkUnsent();
            memories.MarkUnsent();
        }
    }
}
