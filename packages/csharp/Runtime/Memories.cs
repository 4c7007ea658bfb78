#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Leadshot
{
    /// <summary>What the server has learnt of each name: when to save it, and giving it to the next world.</summary>
    /// <remarks>A call restores or saves at most one memory, which bounds its size and its time.</remarks>
    sealed class Memories
    {
        // Seconds between routine saves, so that names which began together do not slow a run of calls.
        const double SaveGap = 0.25;
        // Seconds for which a name must be out of use before it makes way for another.
        const double Idle = 10;
        // A name is set aside after this many failed calls in a row, which may be due to its memory's size.
        const int MaxFailures = 3;
        const int MaxBytes = 1 << 20;

        // Seconds from a name's first observation to its first save, and so on. The last one repeats.
        static readonly double[] SaveWaits = { 5, 5, 10, 20, 60 };

        readonly int maxMemories;
        readonly Dictionary<string, Entry> entries = new();
        // The game's time that has passed, which goes on even if its clock is set back.
        double clock;
        double? lastNow;
        double nextSaveAt, fullUntil;
        Entry? inFlight;
        long versionInFlight;

        public Memories(int maxMemories) => this.maxMemories = maxMemories;

        public bool IsSaving => entries.Values.Any(entry => entry.IsWanted);

        public Dictionary<string, byte[]> Kept() =>
            entries.Values.Where(entry => entry.Base64 != null).ToDictionary(entry => entry.Name, entry => Convert.FromBase64String(entry.Base64!));

        public void Advance(double now)
        {
            clock += Math.Max(0, now - (lastNow ?? now));
            lastNow = now;
        }

        /// <summary>Takes the server's world to be empty.</summary>
        public void MarkUnsent()
        {
            inFlight = null;
            foreach (Entry entry in entries.Values) (entry.Unsent, entry.Failures) = (entry.Base64 != null, 0);
        }

        public void Observe(string name)
        {
            if (name == "" || (entries.GetValueOrDefault(name) ?? Add(name)) is not Entry entry) return;
            entry.UsedAt = clock;
            entry.Version++;
        }

        public void Restore(string name, byte[] data)
        {
            if (string.IsNullOrEmpty(name) || data.Length > MaxBytes) throw new ArgumentException("A memory needs a name, and has at most 1 MiB.");
            // With a new entry, the call in flight cannot overwrite or drop this memory.
            entries.Remove(name);
            Entry entry = Add(name) ?? throw new InvalidOperationException($"More than MaxMemories, {maxMemories}, are in use.");
            (entry.Base64, entry.Unsent) = (Convert.ToBase64String(data), true);
        }

        public void Save()
        {
            foreach (Entry entry in entries.Values.Where(entry => entry.Version > 0))
            {
                // Fired shots teach it too, so it may have changed with no observation.
                entry.WantedVersion = ++entry.Version;
                entry.Failures = Math.Min(entry.Failures, MaxFailures - 1);
            }
        }

        /// <summary>Returns a tick's field that restores a memory, if one is waiting.</summary>
        public string? TakeRestore()
        {
            Entry? entry = entries.Values.Where(each => each.Unsent && !each.IsSetAside).OrderByDescending(each => each.UsedAt).FirstOrDefault();
            if (entry == null) return null;
            inFlight = entry;
            // Base64 needs no escaping, which would take a pass over it.
            return $"\"restore\":[{{\"name\":{(Json)entry.Name},\"data\":\"" + entry.Base64 + "\"}]";
        }

        /// <summary>Returns a tick's field with the name to save now, if there is one.</summary>
        public string[] TakeSave()
        {
            if (entries.Values.Where(IsDue).OrderBy(each => each.SaveAt).FirstOrDefault() is not Entry entry) return Array.Empty<string>();
            entry.Saves = Math.Min(entry.Saves + 1, SaveWaits.Length - 1);
            entry.SaveAt = clock + SaveWaits[entry.Saves];
            nextSaveAt = clock + SaveGap;
            (inFlight, versionInFlight) = (entry, entry.Version);
            return new[] { $"\"save\":[{(Json)entry.Name}]" };
        }

        /// <summary>Takes what a call brought back, and adds the memory's name to any error about it.</summary>
        public void Answer(Json tick)
        {
            if (inFlight is not Entry entry) return;
            inFlight = null;
            Json? refusal = tick["errors"].Items.FirstOrDefault(error => error["field"].Text.Split('[')[0] is "restore" or "save");
            if (refusal != null) refusal["message"] = $"the memory of \"{entry.Name}\" was refused: {refusal["message"].Text}";
            entry.Failures = 0;
            if (!entry.Unsent)
            {
                entry.SavedVersion = versionInFlight;
                if (tick["saved"].Items.Count > 0) entry.Base64 = tick["saved"].Items[0]["data"].Text;
            }
            else if (refusal == null)
            {
                entry.Unsent = false;
            }
            else if (refusal["field"].Text.EndsWith(".data", StringComparison.Ordinal))
            {
                (entry.Base64, entry.Unsent) = (null, false);
            }
            else
            {
                // The memory is sound, and another world may have room for it.
                entry.Failures = MaxFailures;
            }
        }

        /// <summary>Takes a failed call, and returns an error if that sets a name aside.</summary>
        public RequestError[] Fail(RequestError error)
        {
            if (inFlight is not Entry entry) return Array.Empty<RequestError>();
            inFlight = null;
            entry.Failures++;
            string message = $"the memory of \"{entry.Name}\" is set aside: {error.Message}";
            return entry.IsSetAside ? new[] { new RequestError((StatusCode)error.Code, message) } : Array.Empty<RequestError>();
        }

        bool IsDue(Entry entry)
        {
            // A save before the restore would put what little the new world knows in the memory's place.
            if (entry.Unsent || entry.IsSetAside || entry.Version == entry.SavedVersion) return false;
            return entry.IsWanted || clock >= Math.Max(entry.SaveAt, nextSaveAt);
        }

        Entry? Add(string name)
        {
            if (entries.Count >= maxMemories && !MakeRoom()) return null;
            return entries[name] = new Entry(name) { UsedAt = clock, SaveAt = clock + SaveWaits[0] };
        }

        bool MakeRoom()
        {
            if (entries.Count == 0 || clock < fullUntil) return false;
            Entry oldest = entries.Values.OrderBy(entry => entry.UsedAt).First();
            fullUntil = oldest.UsedAt + Idle;
            return clock >= fullUntil && entries.Remove(oldest.Name);
        }

        sealed class Entry
        {
            public readonly string Name;
            public double UsedAt, SaveAt;
            // The memory as it travels, so that no tick has to convert it.
            public string? Base64;
            // Whether the server's world has yet to be given the memory.
            public bool Unsent;
            // The first grows as the server learns. The other two are values that it has had.
            public long Version, SavedVersion, WantedVersion;
            public int Saves, Failures;

            public Entry(string name) => Name = name;

            public bool IsSetAside => Failures >= MaxFailures;

            public bool IsWanted => WantedVersion > SavedVersion && !IsSetAside;
        }
    }
}
