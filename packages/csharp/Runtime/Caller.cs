#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;

namespace Leadshot
{
    /// <summary>One named world on the server: TickWorld's sequence, its retries, and opening it again.</summary>
    sealed class Caller
    {
        // Seconds to wait after a failure. The wait doubles with each one in a row.
        const double FirstPause = 0.1, LongestPause = 1;
        // Seconds without a call after which an empty one is due, so that the world does not time out.
        const double KeepAlive = 1;
        // A call that is refused this often is given up, in case the game has since mended its changes.
        const int MaxRefusals = 5;

        readonly Connection connection;
        readonly Action onEmptied;
        string name = NewName();
        long sequence;
        IReadOnlyList<string>? unconfirmed;
        Task<Reply>? call;
        int refusals;
        double pause, resumeAt, sentAt, openedAt;

        /// <summary><paramref name="onEmptied"/> is called when the next call will go to an empty world.</summary>
        public Caller(Connection connection, Action onEmptied) => (this.connection, this.onEmptied) = (connection, onEmptied);

        public bool IsFree => call == null && WallClock.Seconds >= resumeAt;

        public bool MustRetry => unconfirmed != null;

        public bool IsDue => sequence == 0 || WallClock.Seconds >= sentAt + KeepAlive;

        /// <summary>A TickWorldRequest, up to its tick's fields.</summary>
        public static string Head(string name, long sequence) =>
            $"{{\"world\":\"{name}\",\"open\":{(sequence == 0 ? "true" : "false")},\"sequence\":{sequence},\"tick\":{{";

        /// <summary>Each argument holds fields of an InterceptStreamRequest, as <c>"name":value</c>. If the call fails, only the first is repeated.</summary>
        public void Send(IReadOnlyList<string> changes, IEnumerable<string> once)
        {
            unconfirmed = changes;
            sentAt = WallClock.Seconds;
            if (sequence == 0) openedAt = sentAt;
            string head = Head(name, sequence);
            string[] fields = changes.Concat(once).ToArray();
            call = connection.Call("TickWorld", () => head + string.Join(",", fields) + "}}", name);
        }

        /// <summary>Repeats the failed call's changes. Its asks have been answered with the failure.</summary>
        public void Retry() => Send(unconfirmed!, Array.Empty<string>());

        /// <summary>Returns how the call in flight ended, or null if no call has just ended.</summary>
        public Reply? Poll()
        {
            if (call is not { IsCompleted: true }) return null;
            Reply reply = call.Result;
            call = null;
            if (reply.Error != null) Recover((StatusCode)reply.Error.Code, reply.WasShed);
            else (sequence, unconfirmed, refusals, pause) = (sequence + 1, null, 0, 0);
            return reply;
        }

        public void Close()
        {
            // Opening it afresh makes the sequence right, whatever became of the last call.
            string body = new Json { ["world"] = name, ["open"] = true, ["close"] = true }.ToString();
            connection.Call("TickWorld", () => body, name).ContinueWith(_ => connection.Dispose(), TaskScheduler.Default);
        }

        static string NewName() => Guid.NewGuid().ToString("N");

        void Recover(StatusCode code, bool wasShed)
        {
            if (code is StatusCode.NotFound or StatusCode.FailedPrecondition)
            {
                // Another replica may hold an old copy under the old name.
                name = NewName();
                // A balancer that ignores the name would otherwise cause a new world every other tick.
                resumeAt = openedAt + LongestPause;
                StartAgain();
                return;
            }
            pause = Math.Clamp(2 * pause, FirstPause, LongestPause);
            resumeAt = WallClock.Seconds + pause;
            bool refused = code is StatusCode.InvalidArgument or StatusCode.ResourceExhausted && !wasShed;
            if (refused && ++refusals == MaxRefusals) StartAgain();
        }

        void StartAgain()
        {
            (sequence, unconfirmed, refusals) = (0, null, 0);
            onEmptied();
        }
    }
}
