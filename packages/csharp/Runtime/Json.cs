#nullable enable
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text;

namespace Leadshot
{
    /// <summary>
    /// A message, or a value in one, in protobuf JSON. The server leaves out whatever is zero, so a
    /// missing field reads as 0, "", false or no items.
    /// </summary>
    public sealed class Json
    {
        internal static readonly Json Missing = new(null);

        // Null, or a bool, double, string, Json[] or Dictionary<string, Json>.
        internal object? Value { get; }

        internal bool IsVec2 { get; private set; }

        /// <summary>An empty message.</summary>
        public Json() : this(new Dictionary<string, Json>()) { }

        internal Json(object? value) => Value = value;

        /// <summary>A message's field. Answers spell names as <c>launchTime</c>.</summary>
        public Json this[string name]
        {
            get => Value is Dictionary<string, Json> fields && fields.TryGetValue(name, out Json? field) ? field : Missing;
            set => (Value as Dictionary<string, Json> ?? throw new InvalidOperationException("Only a message has fields."))[name] = value ?? Missing;
        }

        /// <summary>False for a missing field, which tells an optional one from zero.</summary>
        public bool Exists => Value != null;

        /// <summary>The value as a number, whether or not it is in quotes.</summary>
        public double Number => Value switch
        {
            double number => number,
            string text when double.TryParse(text, NumberStyles.Float, CultureInfo.InvariantCulture, out double number) => number,
            null => 0,
            _ => double.NaN,
        };

        /// <summary>A string, or the name of an enum's value.</summary>
        public string Text => Value as string ?? "";

        /// <summary>Whether the value is true.</summary>
        public bool IsTrue => Value is true;

        /// <summary>A repeated field's items.</summary>
        public IReadOnlyList<Json> Items => Value as Json[] ?? Array.Empty<Json>();

        /// <summary>A number.</summary>
        public static implicit operator Json(double number) => new((object)number);

        /// <summary>A string, an enum's value, or an integer too large for a double.</summary>
        public static implicit operator Json(string text) => new((object)text);

        /// <summary>A bool.</summary>
        public static implicit operator Json(bool flag) => new((object)flag);

        /// <summary>A repeated field.</summary>
        public static implicit operator Json(Json[] items) => new((object)items);

        /// <summary>A Vec3.</summary>
        public static Json Vec3(double x, double y, double z) => new() { ["x"] = x, ["y"] = y, ["z"] = z };

        /// <summary>A Vec3 in a 2D game. A request whose positions are all of this kind is solved in the xy plane.</summary>
        public static Json Vec2(double x, double y) => new() { ["x"] = x, ["y"] = y, IsVec2 = true };

        /// <summary>Reads JSON text.</summary>
        /// <exception cref="FormatException">It is not JSON.</exception>
        public static Json Parse(string text) => JsonReader.Read(text);

        /// <summary>The JSON text.</summary>
        public override string ToString() => JsonWriter.Write(new StringBuilder(), this).ToString();

        internal Json Copy() => Value switch
        {
            Dictionary<string, Json> fields => new(fields.ToDictionary(field => field.Key, field => field.Value.Copy())) { IsVec2 = IsVec2 },
            Json[] items => items.Select(item => item?.Copy() ?? Missing).ToArray(),
            _ => this,
        };
    }
}
