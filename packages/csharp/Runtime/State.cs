#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Leadshot
{
    /// <summary>The game's own copy of its world, as JSON text, and which parts of it the server has yet to be sent.</summary>
    sealed class State
    {
        // The server keeps no more of a track than this.
        const int TrackSeconds = 10, TrackSamples = 1500;
        const int MaxFired = 1000;
        // A call takes changes until it reaches either of these, both well within the server's defaults.
        const int CallChanges = 5000, CallLetters = 1 << 20;

        readonly string level;
        readonly int maxObstacles, maxTracks;
        readonly Dictionary<string, string> obstacles = new();
        readonly Dictionary<string, Track> tracks = new();
        readonly HashSet<string> puts = new(), obstaclesOnServer = new();
        readonly List<Json> removals = new(), forgotten = new();
        readonly Queue<string> fired = new();
        long tracksBegun;
        bool levelUnsent;

        public State(WorldOptions options)
        {
            (level, maxObstacles, maxTracks) = (options.Level ?? "", options.MaxObstacles, options.MaxTracks);
            MarkUnsent();
        }

        public bool HasChanges =>
            levelUnsent || puts.Count + removals.Count + forgotten.Count + fired.Count > 0 || tracks.Values.Any(track => track.Unsent > 0);

        /// <summary>Takes the server's world to be empty.</summary>
        public void MarkUnsent()
        {
            levelUnsent = level != "";
            puts.UnionWith(obstacles.Keys);
            obstaclesOnServer.Clear();
            removals.Clear();
            forgotten.Clear();
            fired.Clear();
            foreach (Track track in tracks.Values) (track.Unsent, track.OnServer) = (track.Samples.Count, false);
        }

        public void PutObstacle(Json obstacle)
        {
            string id = obstacle["id"].Text;
            if (id == "") throw new ArgumentException("An obstacle needs an id.");
            if (!obstacles.ContainsKey(id) && obstacles.Count >= maxObstacles)
            {
                throw new InvalidOperationException($"More than MaxObstacles, {maxObstacles}: remove some.");
            }
            obstacles[id] = obstacle.ToString();
            puts.Add(id);
        }

        public void RemoveObstacle(string id)
        {
            obstacles.Remove(id);
            puts.Remove(id);
            if (obstaclesOnServer.Remove(id)) removals.Add(id);
        }

        /// <summary>Returns the name that the track is learnt as.</summary>
        public string Observe(Json observation)
        {
            var (name, time) = (observation["track"].Text, observation["time"].Number);
            if (name == "") throw new ArgumentException("An observation needs a track.");
            if (!double.IsFinite(time)) throw new ArgumentException("An observation's time must be finite.");
            if (!tracks.TryGetValue(name, out Track? track))
            {
                if (tracks.Count >= maxTracks) throw new InvalidOperationException($"More than MaxTracks, {maxTracks}: forget some.");
                tracks[name] = track = new Track { Serial = ++tracksBegun };
            }
            // Every sample carries the name, because the one that gave it may be gone by a resend.
            string spelling = observation["learn_as"].Exists ? "learn_as" : "learnAs";
            if (observation[spelling].Text != "") track.LearnAs = observation[spelling].Text;
            else if (track.LearnAs != "") (observation = observation.Copy())[spelling] = track.LearnAs;
            track.Newest = Math.Max(track.Newest, time);
            track.IsFlat = observation["position"].IsVec2;
            var samples = track.Samples;
            samples.Add((time, observation.ToString()));
            while (samples.Count > TrackSamples || samples[0].Time < time - TrackSeconds) samples.RemoveAt(0);
            track.Unsent = Math.Min(track.Unsent + 1, samples.Count);
            return track.LearnAs;
        }

        public void Forget(string name)
        {
            if (tracks.Remove(name, out Track? track) && track.OnServer) forgotten.Add(name);
        }

        public void ReportFired(Json shot)
        {
            fired.Enqueue(shot.ToString());
            if (fired.Count > MaxFired) fired.Dequeue();
        }

        public double? NewestTime(string name) => tracks.TryGetValue(name, out Track? track) ? track.Newest : null;

        /// <summary>Returns 0 if there is no such track, as for a history with its own samples.</summary>
        public long TrackSerial(string name) => tracks.TryGetValue(name, out Track? track) ? track.Serial : 0;

        /// <summary>Whether a track's last position was a Vec2, or null if there is no such track.</summary>
        public bool? IsFlat(string name) => tracks.TryGetValue(name, out Track? track) ? track.IsFlat : null;

        /// <summary>Returns as many changes as one call should carry, as fields of a tick, and counts them as sent.</summary>
        public IReadOnlyList<string> TakeChanges()
        {
            var fields = new List<string> { $"\"removeObstacles\":{(Json)removals.ToArray()}", $"\"forget\":{(Json)forgotten.ToArray()}" };
            if (levelUnsent) fields.Add($"\"surroundings\":{new Json { ["level"] = level }}");
            levelUnsent = false;
            removals.Clear();
            forgotten.Clear();
            var taken = new List<(string Field, string Change)>();
            int letters = 0;
            foreach (var (field, change) in Drain())
            {
                taken.Add((field, change));
                letters += change.Length;
                if (taken.Count == CallChanges || letters >= CallLetters) break;
            }
            fields.AddRange(taken.GroupBy(item => item.Field, item => item.Change).Select(list => $"\"{list.Key}\":[{string.Join(",", list)}]"));
            return fields;
        }

        IEnumerable<(string Field, string Change)> Drain()
        {
            while (fired.Count > 0) yield return ("fired", fired.Dequeue());
            foreach (string id in puts.ToArray())
            {
                puts.Remove(id);
                obstaclesOnServer.Add(id);
                yield return ("putObstacles", obstacles[id]);
            }
            foreach (Track track in tracks.Values)
            {
                while (track.Unsent > 0)
                {
                    track.OnServer = true;
                    yield return ("observations", track.Samples[track.Samples.Count - track.Unsent--].Change);
                }
            }
        }

        sealed class Track
        {
            public readonly List<(double Time, string Change)> Samples = new();
            // It tells this track from an earlier one of the same name.
            public long Serial;
            // How many of the last samples.
            public int Unsent;
            public double Newest = double.NegativeInfinity;
            public string LearnAs = "";
            public bool OnServer, IsFlat;
        }
    }
}
