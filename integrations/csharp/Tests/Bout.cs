using System;

namespace Rollgas.Tests
{
    /// <summary>A match of two under rules.toml, where the fighters start at x = −1 and 1, facing each other.</summary>
    internal sealed class Bout : IDisposable
    {
        /// <summary>The least that loads, for tests that need no rules.</summary>
        internal const string Bare = "tags = []";

        internal static readonly Rules Rules = Rules.Load("Tests/rules.toml");
        internal static readonly Pad Punch = default(Pad).Holding(Rules.Id<ButtonId>("Punch"));
        internal static readonly Pad Throw = default(Pad).Holding(Rules.Id<ButtonId>("Throw"));
        internal static readonly AttributeId Health = Rules.Id<AttributeId>("Health");

        internal Bout(Setup? setup = null, Rules? rules = null)
        {
            Sim = new Simulation(rules ?? Rules, setup ?? new Setup(2, seed: 7));
            (First, Second) = (Sim.Player(0), Sim.Player(1));
        }

        internal Simulation Sim { get; }
        internal ActorView First { get; }
        internal ActorView Second { get; }

        /// <summary>Input that changes often, so that other peers mispredict it.</summary>
        internal static Pad Scripted(int player, int frame) =>
            ((frame + 7 * player) % 40) switch
            {
                < 3 => Punch,
                >= 20 and < 23 => Throw,
                _ => default(Pad).WithStick((frame / 10 % 2 == 0 ? 0.1f : -0.1f) * (1 - 2 * player), 0),
            };

        internal static TagId Tag(string name) => Rules.Id<TagId>(name);

        /// <summary>Plays frames, on the first of which the players hold these pads.</summary>
        internal void Play(int frames, Pad first = default, Pad second = default)
        {
            for (int frame = 0; frame < frames; frame++)
            {
                Sim.Step(frame == 0 ? new[] { first, second } : new Pad[2]);
            }
        }

        internal Output Output(OutputType type)
        {
            foreach (Output output in Sim.Outputs())
            {
                if (output.Type == type)
                {
                    return output;
                }
            }
            throw new InvalidOperationException($"frame {Sim.Frame - 1} has no output of the type {type}");
        }

        public void Dispose() => Sim.Dispose();
    }
}
