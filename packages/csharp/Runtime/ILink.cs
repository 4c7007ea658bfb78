#nullable enable
using System.Collections.Generic;

namespace Leadshot
{
    /// <summary>Carries a World's changes, asks and memories to wherever it runs.</summary>
    interface ILink
    {
        double Delay { get; }

        /// <summary>Adds the answers that have come, and returns the errors.</summary>
        IReadOnlyList<RequestError> Tick(double now, List<Answer> answers);

        /// <summary>Saves and restores memories without a tick, if that needs no network.</summary>
        void Flush();

        void Close();
    }
}
