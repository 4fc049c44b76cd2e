using System.Text;
using Rollgas.Interop;

namespace Rollgas
{
    /// <summary>A file of rules that is already in memory, such as a Unity <c>TextAsset</c>.</summary>
    public sealed class SourceFile
    {
        /// <summary>A file in UTF-8, or in UTF-16 with a byte-order mark.</summary>
        /// <param name="name">The file's path, as errors show it and as rules name their tables.</param>
        /// <param name="bytes">The file's contents.</param>
        public SourceFile(string name, byte[] bytes) =>
            (Name, Bytes) = (Calls.NotNull(name, nameof(name)), Calls.NotNull(bytes, nameof(bytes)));

        /// <summary>A file with this text.</summary>
        public SourceFile(string name, string text) : this(name, Encoding.UTF8.GetBytes(Calls.NotNull(text, nameof(text)))) { }

        /// <summary>The file's path.</summary>
        public string Name { get; }

        private byte[] Bytes { get; }

        internal unsafe RollgasFile Pin(Pins pins) =>
            new RollgasFile { name = pins.Text(Name, "name"), bytes = pins.Bytes(Bytes), length = (nuint)Bytes.Length };
    }
}
