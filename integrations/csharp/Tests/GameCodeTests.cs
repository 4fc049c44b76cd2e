using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;
using static Rollgas.Tests.Assert;

namespace Rollgas.Tests
{
    internal static class GameCodeTests
    {
        private const string Toml = @"
            tags = ['Cue.Cheer']
            game = { buttons = ['Punch', 'Throw'], player = 'Gladiator' }
            attributes = { Fame = {}, Armor.base = 15 }
            actors.Gladiator = { ability_sets = ['Moves'], body.speed = 6 }
            ability_sets.Moves.abilities = [{ ability = 'Taunt', input = 'Punch' }, { ability = 'Bow', input = 'Throw' }]
            effects.Praise.modifiers = [{ attribute = 'Fame', value = 'calc(Mitigated, caller.Volume, target.Armor)' }]
            abilities.Bow.checks = ['HasTaunted']

            [abilities.Taunt]
            costs = [{ custom = 'Favour', amount = 2 }]
            on_commit = [{ custom = 'Cheer', amount = 30 }]";

        /// <summary>A taunt costs 2 of 5 favour, and brings 30 × 30 ÷ (30 + 15) = 20 fame.</summary>
        internal static GameCode Code(Action<View>? inCalculation = null) => new GameCode(version: 3)
            .WithState<Crowd>()
            .WithActorState<int>()
            .Cost(
                "Favour",
                (view, call) => view.Actor(call.Source).State<int>() + call.Amount.ToInt() <= 5,
                (world, call) => world.SetState(call.Source, world.Actor(call.Source).State<int>() + call.Amount.ToInt()))
            .Check("HasTaunted", (view, call) => view.Actor(call.Source).State<int>() > 0)
            .Action("Cheer", (world, call) =>
            {
                Crowd crowd = world.State<Crowd>();
                world.SetState(new Crowd { Cheers = crowd.Cheers + 1, Dice = crowd.Dice + 1 + world.Random(call.Source, 6) });
                world.Cue(call.Source, world.Rules.Id<TagId>("Cue.Cheer"), new Payload { Magnitude = call.Amount, Point = new Vec3(1, 2, 3) });
                world.Apply(call.Source, world.Rules.Id<EffectId>("Praise"), default(Payload).WithCaller(world.Rules.Id<CallerValueId>("Volume"), call.Amount));
            })
            .Calculation("Mitigated", 2, (view, call, values) =>
            {
                inCalculation?.Invoke(view);
                return call.Caller(view.Rules.Id<CallerValueId>("Volume"))!.Value * values[0] / (values[0] + values[1]);
            });

        internal static Rules Load(GameCode code) => Rules.Parse(Toml, code);

        [Test]
        private static void ActionsChecksCostsAndCalculationsRun()
        {
            using Rules rules = Load(Code());
            using var bout = new Bout(rules: rules);
            Equal(Detail.Check, bout.First.WhyNot(rules.Id<AbilityId>("Bow"))?.Reason);
            bout.Play(1, Bout.Punch);
            Output cheer = bout.Output(OutputType.Cue);
            That(cheer.Value == 30 && cheer.Point == new Vec3(1, 2, 3));
            That(bout.First.WhyNot(rules.Id<AbilityId>("Bow")) == null);
            for (int press = 0; press < 3; press++)
            {
                GC.Collect();
                bout.Play(1);
                bout.Play(1, Bout.Punch);
            }
            Equal((4, 0, (Num)40), (bout.First.State<int>(), bout.Second.State<int>(), bout.First.Attribute(rules.Id<AttributeId>("Fame"))));
            That(bout.Sim.State<Crowd>() is { Cheers: 2, Dice: >= 2 and <= 12 });
            Fails(Status.Source, "Favour", () => Rules.Parse(Toml));
            Fails(Status.Argument, "already registered", () => Load(Code().Check("HasTaunted", (_, _) => true)));
        }

        [Test]
        private static void StateRollsBackOnlineAndInAReplay()
        {
            using Rules rules = Load(Code());
            using var network = new Network();
            (Network.Peer first, Network.Peer second) = network.AddTwo(rules);
            first.Netplay.UntilFrame(150);
            second.Netplay.UntilFrame(150);
            network.Run(300);
            That(first.Netplay.Info.Rollbacks > 0 && first.Sim.Checksum == second.Sim.Checksum);
            using Replay replay = Replay.FromBytes(second.Netplay.Replay());
            using Playback playback = replay.Play(Code());
            That(playback.Verify());
            Equal((4, 4), (first.Sim.State<Crowd>().Cheers, playback.State<Crowd>().Cheers));
        }

        [Test]
        private static void ASyncTestCatchesStateThatIsKeptOutside()
        {
            static void Play(Action<World> hook)
            {
                using Rules rules = Rules.Parse(Bout.Bare, new GameCode().WithState<int>().OnBefore(hook));
                using var sim = new Simulation(rules, new Setup(1));
                using Netplay test = Netplay.SyncTest(sim, distance: 3);
                for (int tick = 0; tick < 10; tick++)
                {
                    test.Advance(default(Pad));
                }
            }
            int outside = 0;
            Play(world => world.SetState(world.State<int>() + 1));
            Throws<RollgasException>(() => Play(world => world.SetState(++outside)), "frame");
        }

        [Test]
        private static void AnExceptionIsRethrownAfterTheStepWithItsStackTrace()
        {
            bool isBroken = true;
            int later = 0;
            using Rules rules = Load(Code(_ => Divide(isBroken ? 0 : 1)).OnAfter(_ => later++));
            using var bout = new Bout(rules: rules);
            using var before = new Snapshot(bout.Sim);
            string? trace = Throws<DivideByZeroException>(() => bout.Play(1, Bout.Punch, Bout.Punch)).StackTrace;
            That(trace!.Contains(nameof(Divide) + "(", StringComparison.Ordinal) || trace.Contains(nameof(Divide) + " (", StringComparison.Ordinal), trace);
            Equal((1, 0), (bout.Sim.Frame, later));

            isBroken = false;
            bout.Sim.Restore(before);
            bout.Play(1, Bout.Punch);
            Equal(((Num)20, 1), (bout.First.Attribute(rules.Id<AttributeId>("Fame")), later));
            using Rules failing = Rules.Parse(Bout.Bare, new GameCode().OnStart(_ => throw new FormatException("at the start")));
            Throws<FormatException>(() => new Bout(rules: failing).Dispose(), "at the start");
        }

        [Test]
        private static void ACallbackCanUseOnlyWhatItIsLent()
        {
            Action<World> misuse = _ => { };
            World? kept = null;
            using Rules rules = Load(Code().OnPhysics(world => misuse(kept = world)));
            using var bout = new Bout(rules: rules);
            bout.Play(1);
            Throws<InvalidOperationException>(() => kept!.SetState(1), "only in that callback");
            Throws<InvalidOperationException>(() => _ = kept!.Frame, "only in that callback");
            using var before = new Snapshot(bout.Sim);
            misuse = _ => bout.Play(1);
            Fails(Status.Argument, "callback", () => bout.Play(1));
            bout.Sim.Restore(before);
            misuse = world => _ = world.Checksum;
            Fails(Status.Argument, "callback", () => bout.Play(1));
            bout.Sim.Restore(before);
            misuse = _ => bout.Dispose();
            bout.Play(1);
            Throws<ObjectDisposedException>(() => bout.Play(1));
        }

        [Test]
        private static void APlaybackMayBeDisposedWhileItIsRead()
        {
            Playback? playback = null;
            GameCode code = new GameCode().Walls((view, _, _) =>
            {
                playback?.Dispose();
                return view.Actors().Length;
            });
            using Rules rules = Rules.Parse(Bout.Bare, code);
            using var bout = new Bout(rules: rules);
            using var recorder = new Recorder(bout.Sim);
            bout.Play(1);
            recorder.Record(bout.Sim);
            using Replay replay = Replay.FromBytes(recorder.Finish());
            playback = replay.Play(code);
            Equal((Num?)2, playback.Raycast(new Search { From = new Vec3(0, 1, 0), Range = 9 }, new Vec3(1, 0, 0))?.Distance);
            Throws<ObjectDisposedException>(() => playback.Step(), "Playback");
        }

        [Test]
        private static void TwoThreadsShareRulesAndKeepTheirOwnExceptions()
        {
            using Rules rules = Load(Code().OnAfter(world => That(world.Actors().Length == 2, "not a pair")));
            var failures = new int[2];
            Thread Play(int players) => new Thread(() =>
            {
                using var sim = new Simulation(rules, new Setup(players));
                using var start = new Snapshot(sim);
                for (int frame = 0; frame < 300; frame++)
                {
                    try
                    {
                        sim.Step(new Pad[players]);
                    }
                    catch (InvalidOperationException)
                    {
                        failures[players - 1]++;
                        sim.Restore(start);
                    }
                }
            });
            Thread[] threads = { Play(1), Play(2) };
            Array.ForEach(threads, it => it.Start());
            Array.ForEach(threads, it => it.Join());
            Equal((300, 0), (failures[0], failures[1]));
        }

        [Test]
        private static void AWorldOutlastsACallbackThatItCauses()
        {
            int calculations = 0, inside = 0;
            GameCode code = new GameCode()
                .Calculation("Twice", 1, (_, _, values) =>
                {
                    calculations++;
                    return values[0] * 2;
                })
                .OnAfter(world =>
                {
                    int before = calculations;
                    world.SetBase(world.Player(0).Id, world.Rules.Id<AttributeId>("Vigor"), 7);
                    inside = calculations - before;
                    Equal((Num)14, world.Player(0).Attribute(world.Rules.Id<AttributeId>("Health")));
                });
            using Rules rules = Rules.Parse(@"
                game.player = 'Hero'
                attributes = { Vigor.base = 1, Health = {} }
                actors.Hero.ability_sets = ['Body']
                ability_sets.Body.effects = ['Hardy']
                effects.Hardy = { duration = 'infinite', modifiers = [{ attribute = 'Health', value = 'calc(Twice, target.Vigor)', snapshot = false }] }", code);
            using var bout = new Bout(rules: rules);
            bout.Play(1);
            That(inside > 0);
        }

        [Test]
        private static void StateWithFloatsOrPaddingIsRefused()
        {
            Throws<ArgumentException>(() => new GameCode().WithState<Floating>(), "Speed is a Single");
            Throws<ArgumentException>(() => new GameCode().WithActorState<Padded>(), "9 bytes and it has 16");
            Throws<ArgumentException>(() => new GameCode().WithState<Unordered>(), "order differently");
            using Rules rules = Rules.Parse(Bout.Bare, new GameCode().WithState<Plain>());
            using var sim = new Simulation(rules, new Setup(1));
            Equal(default, sim.State<Plain>().Place);
            Throws<ArgumentException>(() => sim.Player(0).State<int>(), "an actor's state has 0");
        }

        [Test]
        private static void StateOfAnotherSizeIsRefused()
        {
            using Rules rules = Rules.Parse(Bout.Bare, new GameCode().WithState<int>().WithActorState<long>().OnBefore(world =>
            {
                world.SetState(7);
                Throws<ArgumentException>(() => world.SetState(-1L), "Int64 has 8 bytes, and the match's state has 4");
                Throws<ArgumentException>(() => world.SetState<byte>(1), "the match's state has 4");
                Throws<ArgumentException>(() => world.SetState(world.Player(0).Id, -1), "Int32 has 4 bytes, and an actor's state has 8");
            }));
            using var sim = new Simulation(rules, new Setup(1));
            using Netplay netplay = Netplay.Offline(sim).Until(view => view.State<int>() == 7);
            netplay.Advance(default(Pad));
            Equal((7, 0L), (sim.State<int>(), sim.Player(0).State<long>()));
            Throws<ArgumentException>(() => sim.State<long>(), "WithState");
            Throws<ArgumentException>(() => sim.Player(0).State<int>(), "WithActorState");
        }

        [Test]
        private static void CodeLivesAsLongAsAMatchAndNoLonger()
        {
            WeakReference? captured = null;
            Simulation? sim = null;
            OnAThread(() =>
            {
                long[] gain = { 5 };
                captured = new WeakReference(gain);
                using Rules rules = Rules.Parse("game.buttons = ['A']", new GameCode().WithState<long>().OnAfter(world =>
                    world.SetState(gain[0] + world.Rules.Id<ButtonId>("A").Value)));
                sim = new Simulation(rules, new Setup(1));
            });
            That(!Collector.Collects(captured!));
            OnAThread(() => sim!.Step(new Pad[1]));
            Equal(6L, sim!.State<long>());
            sim.Dispose();
            That(Collector.Collects(captured!));
        }

        [Test]
        private static void AForgottenOwnerIsCollectedThoughItsMethodIsAHook()
        {
            WeakReference? forgotten = null;
            OnAThread(() => forgotten = new WeakReference(new Owner()));
            That(Collector.Collects(forgotten!));
        }

        [Test]
        private static void EachThingThatPlaysKeepsItsCode()
        {
            static GameCode Counting(int step) => new GameCode().WithState<int>().OnAfter(world => world.SetState(world.State<int>() + step));
            static void Keeps<T>(Func<Rules, Simulation, Replay, T> make, Func<T, View> play) where T : class, IDisposable
            {
                T? kept = null;
                OnAThread(() =>
                {
                    using Rules rules = Rules.Parse(Bout.Bare, Counting(3));
                    using Simulation sim = new Simulation(rules, new Setup(1)), played = new Simulation(rules, new Setup(1));
                    using Netplay netplay = Netplay.Offline(played);
                    netplay.Advance(default(Pad));
                    using Replay replay = Replay.FromBytes(netplay.Replay());
                    kept = make(rules, sim, replay);
                });
                GC.Collect();
                GC.WaitForPendingFinalizers();
                Equal(3, play(kept!).State<int>());
                kept!.Dispose();
            }
            static View Step(Simulation sim)
            {
                sim.Step(new Pad[1]);
                return sim;
            }
            static View Verify(Playback playback)
            {
                That(playback.Verify());
                return playback;
            }
            Keeps((_, _, _) => Rules.Parse(Bout.Bare, Counting(3)), rules => Step(new Simulation(rules, new Setup(1))));
            Keeps((rules, sim, _) => SaveGame.Load(rules, SaveGame.Write(sim), out string[] _), Step);
            Keeps((rules, _, replay) => replay.PlayUnder(rules), Verify);
            Keeps((_, _, replay) => replay.Play(Counting(3)), Verify);
            Keeps((_, _, replay) => replay.Play(Counting(3)), playback => Step(new Simulation(playback.Rules, new Setup(1))));
        }

        // Mono scans stacks conservatively, so what should be collected is made and run on a thread that then ends.
        private static void OnAThread(ThreadStart work)
        {
            var thread = new Thread(work);
            thread.Start();
            thread.Join();
        }

        [MethodImpl(MethodImplOptions.NoInlining)]
        private static int Divide(int divisor) => divisor == 0 ? throw new DivideByZeroException() : 1 / divisor;

        private sealed class Owner
        {
            private readonly Netplay netplay;

            internal Owner()
            {
                netplay = Netplay.Offline(new Simulation(Rules.Parse(Bout.Bare, new GameCode().OnBefore(Tick)), new Setup(1)));
                netplay.Advance(default(Pad));
            }

            private void Tick(World world) => GC.KeepAlive(netplay);
        }

#pragma warning disable CS0649 // The library fills these in.
        internal struct Crowd
        {
            internal int Cheers;
            internal int Dice;
        }

        private struct Floating
        {
            internal float Speed;
        }

        [StructLayout(LayoutKind.Auto)]
        private struct Unordered
        {
            internal int Count;
        }

        private struct Padded
        {
            internal bool Flag;
            internal long Count;
        }

        private unsafe struct Plain
        {
            internal Vec3 Place;
            internal ActorId Target;
            internal Stun Stun;
            internal Angle Facing;
            internal bool Flag;
            internal fixed byte Spare[5];
        }
    }
}
