using System;
using System.Collections.Generic;
using System.Globalization;

namespace Rollgas.Peer
{
    /// <summary>A command line of the form <c>--name value value --name</c>.</summary>
    internal sealed class Flags
    {
        private readonly Dictionary<string, List<string>> given = new Dictionary<string, List<string>>();

        internal Flags(string[] arguments, params string[] known)
        {
            List<string>? values = null;
            foreach (string argument in arguments)
            {
                if (Array.IndexOf(known, argument) >= 0)
                {
                    given[argument] = values = new List<string>();
                }
                else if (values == null || argument.StartsWith("--", StringComparison.Ordinal))
                {
                    throw new ArgumentException($"{argument} is not one of {string.Join(" ", known)}");
                }
                else
                {
                    values.Add(argument);
                }
            }
        }

        internal bool Has(string flag) => given.ContainsKey(flag);

        internal List<string> Texts(string flag) =>
            given.TryGetValue(flag, out List<string>? values) && values.Count > 0 ? values : throw new ArgumentException($"{flag} needs a value");

        internal string Text(string flag) => Texts(flag).Count == 1 ? Texts(flag)[0] : throw new ArgumentException($"{flag} takes one value");

        internal ulong Number(string flag, ulong most) =>
            ulong.TryParse(Text(flag), NumberStyles.None, CultureInfo.InvariantCulture, out ulong number) && number <= most
                ? number
                : throw new ArgumentException($"{flag} takes a whole number up to {most}, not {Text(flag)}");

        internal int Int(string flag) => (int)Number(flag, int.MaxValue);
    }
}
