#nullable enable
using System;
using System.Linq;
using System.Text;

namespace Leadshot
{
    /// <summary>The google.rpc.BadRequest in a server's error, which is protobuf even on the JSON route.</summary>
    static class BadRequest
    {
        /// <summary>Returns the field that the error names, or an empty string.</summary>
        public static string Field(Json error)
        {
            string base64 = error["details"].Items.FirstOrDefault(detail => detail["type"].Text == "google.rpc.BadRequest")?["value"].Text ?? "";
            byte[] bytes = Convert.FromBase64String(base64.PadRight((base64.Length + 3) / 4 * 4, '='));
            // The violation comes first in the message, and the field first in the violation.
            return Encoding.UTF8.GetString(FirstField(FirstField(bytes)));
        }

        // Mono 6.8 cannot index a ReadOnlySpan in code that was built for .NET Standard.
        static byte[] FirstField(byte[] message)
        {
            const byte Tag = 1 << 3 | 2;
            for (int at = 1, length = 0; at < Math.Min(message.Length, 5) && message[0] == Tag; at++)
            {
                length |= (message[at] & 0x7F) << 7 * (at - 1);
                if (message[at] < 0x80) return message.Skip(at + 1).Take(length).ToArray();
            }
            return Array.Empty<byte>();
        }
    }
}
