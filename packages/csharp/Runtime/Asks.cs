#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Leadshot
{
    /// <summary>The game's asks, from when they are made until they are answered.</summary>
    sealed class Asks
    {
        const int MaxWaiting = 10_000;

        readonly State state;
        readonly Aims aims = new();
        readonly Dictionary<string, Ask> waiting = new();
        readonly List<Ask> sent = new();

        public Asks(State state) => this.state = state;

        public bool AreWaiting => waiting.Count > 0;

        public void Add(string key, Json request)
        {
            if (request.Value is not Dictionary<string, Json>) throw new ArgumentException("A request must be a message.");
            if (!waiting.TryGetValue(key, out Ask? older) && waiting.Count >= MaxWaiting)
            {
                throw new InvalidOperationException($"More than {MaxWaiting} asks are waiting.");
            }
            waiting[key] = new Ask(key, request.Copy(), older?.Since ?? WallClock.Seconds);
        }

        public void Stamp(double now)
        {
            foreach (Ask ask in waiting.Values) ask.Time ??= now;
            aims.Advance(now);
        }

        /// <summary>Returns the waiting asks as fields of a tick, each delayed so that it launches no sooner than <paramref name="fireAt"/>.</summary>
        public string[] Take(double fireAt)
        {
            sent.AddRange(waiting.Values);
            waiting.Clear();
            foreach (Ask ask in sent)
            {
                Json history = ask.Request["target"]["history"];
                string track = history["track"].Text;
                ask.Time = state.NewestTime(track) ?? ask.Time;
                SetPlane(ask.Request, state.IsFlat(track));
                Delay(ask.Request, Math.Max(0, fireAt - ask.Time.GetValueOrDefault()));
                if (history.Exists) ask.TrackSerial = state.TrackSerial(track);
                aims.Steady(ask.Key, ask.TrackSerial, ask.Request);
            }
            return new[] { $"\"requests\":[{string.Join(",", sent.Select(ask => ask.Request))}]" };
        }

        public void Answer(Json tick, List<Answer> answers)
        {
            IReadOnlyList<Json> results = tick["results"].Items, errors = tick["errors"].Items;
            if (results.Count != sent.Count)
            {
                // A tick whose results would be too large has only the error that says so.
                FailSent(errors.Count > 0 ? new RequestError(errors[errors.Count - 1]) : new RequestError(StatusCode.Unknown, "no result"), answers);
                return;
            }
            answers.AddRange(sent.Zip(results, (ask, result) =>
                result["response"].Exists ? Succeed(ask, result["response"]) : Fail(ask, new RequestError(result["error"]))));
            sent.Clear();
        }

        public void FailSent(RequestError error, List<Answer> answers)
        {
            answers.AddRange(sent.Select(ask => Fail(ask, error)));
            sent.Clear();
        }

        public void FailWaiting(RequestError error, List<Answer> answers, double olderThan = 0)
        {
            double cutoff = WallClock.Seconds - olderThan;
            foreach (Ask ask in waiting.Values.Where(ask => ask.Since <= cutoff).ToArray())
            {
                waiting.Remove(ask.Key);
                answers.Add(Fail(ask, error));
            }
        }

        Answer Succeed(Ask ask, Json response)
        {
            aims.Keep(ask.Key, ask.TrackSerial, response);
            return new Answer(ask.Key, ask.Time.GetValueOrDefault()) { Response = response };
        }

        Answer Fail(Ask ask, RequestError error)
        {
            aims.Drop(ask.Key);
            return new Answer(ask.Key, ask.Time.GetValueOrDefault()) { Error = error };
        }

        // A 3D game may give its gravity as a Vec2, so only the positions and the aim tell.
        static void SetPlane(Json request, bool? trackIsFlat)
        {
            if (request["planeNormal"].Exists || request["plane_normal"].Exists) return;
            Json[] given = new[] { request["shooter"]["position"], request["target"]["position"], request["aim"] }.Where(vector => vector.Exists).ToArray();
            if ((trackIsFlat ?? given.Length > 0) && given.All(vector => vector.IsVec2)) request["planeNormal"] = Json.Vec3(0, 0, 1);
        }

        static void Delay(Json request, double seconds)
        {
            if (!request["shooter"].Exists) request["shooter"] = new Json();
            Json shooter = request["shooter"];
            // A shooter that is not a message is left for the server to refuse.
            if (shooter.Value is Dictionary<string, Json>) shooter["delay"] = shooter["delay"].Number + seconds;
        }

        sealed class Ask
        {
            public readonly string Key;
            public readonly Json Request;
            // On the wall clock: when the key began to wait.
            public readonly double Since;
            // On the game's clock. The tick that follows the ask sets it.
            public double? Time;
            // Set when it is sent, if its target has a history.
            public long? TrackSerial;

            public Ask(string key, Json request, double since) => (Key, Request, Since) = (key, request, since);
        }
    }
}
