using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;
using Rollgas.Interop;
using static Rollgas.Interop.Calls;

namespace Rollgas
{
    /// <summary>A game's rules. They never change, and any number of matches and threads may share them.</summary>
    public sealed unsafe class Rules : IDisposable
    {
        private readonly RulesHandle handle;
        private readonly RollgasRulesInfo info;

        private Rules(RollgasStatus status, RollgasRules* made, BoundCode? code, KnownRules? known = null)
        {
            handle = Own(status, new RulesHandle(made) { Code = code ?? BoundCode.None });
            known?.Remember(this);
            RollgasRulesInfo read;
            Native.rollgas_rules_info(handle, &read, SizeOf<RollgasRulesInfo>()).Check();
            info = read;
        }

        /// <summary>A hash of the rules. Peers must agree on it.</summary>
        public ulong Fingerprint => info.fingerprint;

        /// <summary>The number of steps to play each second.</summary>
        public int TicksPerSecond => (int)info.ticks_per_second;

        /// <summary>The number of warnings about the rules.</summary>
        public int WarningCount => (int)info.warnings;

        internal bool IsDisposed => handle.IsDisposed;

        internal BoundCode Code => handle.Code;

        internal Strings Strings { get; } = new Strings();

        internal RulesHandle Handle => NativeHandle.Open(handle, nameof(Rules));

        /// <summary>Loads a TOML file, or every TOML file under a folder but its scenarios.</summary>
        /// <exception cref="RollgasException">The message has each fault, with its file and line.</exception>
        public static Rules Load(string path, GameCode? code = null)
        {
            Library.CheckVersion();
            using var pins = new Pins();
            using Binding? binding = code?.Bind();
            RollgasRules* made;
            byte* name = pins.Text(path, nameof(path));
            RollgasStatus status = binding == null
                ? Native.rollgas_rules_load(name, &made)
                : Native.rollgas_rules_load_with(name, binding.Handle, &made);
            return new Rules(status, made, binding?.Rules.Code, binding?.Rules);
        }

        /// <summary>Loads TOML files, and the CSV tables that they name, from memory.</summary>
        /// <exception cref="RollgasException">The message has each fault, with its file and line.</exception>
        public static Rules Parse(IEnumerable<SourceFile> files, GameCode? code = null)
        {
            Library.CheckVersion();
            using var pins = new Pins();
            using Binding? binding = code?.Bind();
            RollgasRules* made;
            RollgasFile[] records = NotNull(files, nameof(files)).Select(it => NotNull(it, nameof(files)).Pin(pins)).ToArray();
            fixed (RollgasFile* first = records)
            {
                RollgasStatus status = binding == null
                    ? Native.rollgas_rules_parse(first, (nuint)records.Length, &made)
                    : Native.rollgas_rules_parse_with(first, (nuint)records.Length, binding.Handle, &made);
                return new Rules(status, made, binding?.Rules.Code, binding?.Rules);
            }
        }

        /// <summary>Loads the text of one TOML file, which errors call <c>rules.toml</c>.</summary>
        public static Rules Parse(string toml, GameCode? code = null) => Parse(new[] { new SourceFile("rules.toml", toml) }, code);

        /// <summary>The warnings about the rules, with their files and lines. It is empty if there are none.</summary>
        public string Warnings()
        {
            RollgasBytes* made;
            return Encoding.UTF8.GetString(Take(Native.rollgas_rules_warnings(Handle, &made), made));
        }

        /// <summary>The id of a name, as in <c>Id&lt;ButtonId&gt;("Jump")</c>. Look ids up once, not on every frame.</summary>
        /// <exception cref="RollgasException">The rules have no such name.</exception>
        public T Id<T>(string name) where T : unmanaged, IDefinitionId
        {
            uint value;
            fixed (byte* letters = Utf8.Briefly(name, nameof(name)))
            {
                Native.rollgas_id(Handle, default(T).Kind, letters, &value).Check();
            }
            return FromValue<T>(value);
        }

        /// <summary>Every id of one kind, in order.</summary>
        public T[] Ids<T>() where T : unmanaged, IDefinitionId
        {
            uint count;
            Native.rollgas_name_count(Handle, default(T).Kind, &count).Check();
            var ids = new T[count];
            for (uint index = 0; index < count; index++)
            {
                ids[index] = FromValue<T>(index + 1);
            }
            return ids;
        }

        /// <summary>The name of an id. Asking again gives the same string, and makes no garbage.</summary>
        public string Name<T>(T id) where T : unmanaged, IDefinitionId
        {
            RollgasText text;
            Native.rollgas_name(Handle, id.Kind, id.Value, &text).Check();
            string name = Strings.Of(text);
            GC.KeepAlive(handle); // The text belongs to the native rules.
            return name;
        }

        /// <summary>One entry of a definition's <c>data</c>, such as its <c>"icon"</c>; or null if it has no such key.</summary>
        public string? Data<T>(T id, string key) where T : unmanaged, IDefinitionId
        {
            RollgasText text;
            fixed (byte* letters = Utf8.Briefly(key, nameof(key)))
            {
                string? entry = Native.rollgas_data(Handle, id.Kind, id.Value, letters, &text).IsPresent() ? Strings.Of(text) : null;
                GC.KeepAlive(handle); // The text belongs to the native rules.
                return entry;
            }
        }

        /// <summary>Whether <paramref name="tag"/> is <paramref name="parent"/> or lies below it, as <c>Cue.Hit.Heavy</c> lies below <c>Cue.Hit</c>.</summary>
        public bool Matches(TagId tag, TagId parent)
        {
            byte matches;
            Native.rollgas_tag_matches(Handle, tag.Value, parent.Value, &matches).Check();
            return matches != 0;
        }

        /// <summary>
        /// Frees the rules. Matches that were made from them keep working, and so does their
        /// <see cref="View.Rules"/>.
        /// </summary>
        public void Dispose() => handle.Dispose();

        /// <summary>A match's own rules, which for a replay may not be today's.</summary>
        internal static Rules Of(SimHandle sim)
        {
            RollgasRules* made;
            return new Rules(Native.rollgas_sim_rules(sim, &made), made, sim.Code);
        }

        internal static T FromValue<T>(uint value) where T : unmanaged, IDefinitionId =>
            sizeof(T) == sizeof(uint) ? *(T*)&value : throw new NotSupportedException($"{typeof(T)} is not one of the library's id types.");
    }
}
