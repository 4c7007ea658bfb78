#nullable enable
using System.Collections.Generic;
using System.Linq;

namespace Leadshot
{
    /// <summary>Each key's last aim, which the server is told so that the next one stays near it.</summary>
    sealed class Aims
    {
        // Seconds of game time after which a barrel is no longer taken to be following an answer.
        const double MaxAge = 0.25;
        const int MaxAims = 10_000;

        readonly Dictionary<string, (long TrackSerial, Json Direction, double AnsweredAt)> aims = new();
        double lastNow;

        public void Advance(double now)
        {
            lastNow = now;
            foreach (var stale in aims.Where(aim => now - aim.Value.AnsweredAt is < 0 or > MaxAge).ToArray()) Drop(stale.Key);
        }

        /// <summary><paramref name="trackSerial"/> is null if the target had no history.</summary>
        public void Keep(string key, long? trackSerial, Json response)
        {
            Drop(key);
            if (response["outcome"].Text == "OUTCOME_HIT" && trackSerial is long serial && aims.Count < MaxAims)
            {
                aims[key] = (serial, response["shot"]["direction"].Copy(), lastNow);
            }
        }

        public void Drop(string key) => aims.Remove(key);

        /// <summary>Sets the request's previous direction, unless the game has given that or an aim.</summary>
        public void Steady(string key, long? trackSerial, Json request)
        {
            if (!aims.TryGetValue(key, out var aim) || aim.TrackSerial != trackSerial || request["aim"].Exists) return;
            if (request["shooter"].Value is not Dictionary<string, Json> shooter) return;
            // The server refuses a field that has both spellings, even if one is null.
            string spelling = shooter.ContainsKey("previous_direction") ? "previous_direction" : "previousDirection";
            if (!request["shooter"][spelling].Exists) shooter[spelling] = aim.Direction;
        }
    }
}
