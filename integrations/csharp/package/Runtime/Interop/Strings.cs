using System;
using System.Collections.Generic;
using System.Text;

namespace Rollgas.Interop
{
    /// <summary>Decodes each of the rules' names once, so that reading one on every frame makes no garbage.</summary>
    internal sealed class Strings
    {
        private readonly Dictionary<int, Entry> known = new Dictionary<int, Entry>();

        internal string Of(RollgasText text)
        {
            ReadOnlySpan<byte> bytes = Utf8.Bytes(text);
            int hash = 0;
            foreach (byte next in bytes)
            {
                hash = unchecked(hash * 31 + next);
            }

            // Matches on several threads may share their rules.
            lock (known)
            {
                known.TryGetValue(hash, out Entry? first);
                for (Entry? entry = first; entry != null; entry = entry.Next)
                {
                    if (bytes.SequenceEqual(entry.Bytes))
                    {
                        return entry.Text;
                    }
                }
                return (known[hash] = new Entry(bytes.ToArray(), first)).Text;
            }
        }

        private sealed class Entry
        {
            internal readonly byte[] Bytes;
            internal readonly string Text;
            internal readonly Entry? Next;

            internal Entry(byte[] bytes, Entry? next) => (Bytes, Text, Next) = (bytes, Encoding.UTF8.GetString(bytes), next);
        }
    }
}
