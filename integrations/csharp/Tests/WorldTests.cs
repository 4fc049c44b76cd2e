using System;
using System.Linq;
using static Rollgas.Tests.Assert;

namespace Rollgas.Tests
{
    /// <summary>Each request and each reading reaches the right native function, with its arguments in the right order.</summary>
    internal static class WorldTests
    {
        [Test]
        private static void Effects()
        {
            using var yard = new Yard();
            (ActorView hero, ActorId id) = (yard.First, yard.First.Id);
            (EffectId mark, TagId marked) = (yard.Id<EffectId>("Mark"), yard.Id<TagId>("State.Marked"));
            void MarkThrice() => yard.Do(world => Array.ForEach(new int[3], _ => world.Apply(id, mark, new Payload { Source = yard.Second.Id })));
            MarkThrice();
            Equal((3, yard.Second.Id), (hero.Effects()[0].Stacks, hero.Effects()[0].Source));
            yard.Do(world => world.RemoveStacks(world.Actor(id).Effects()[0].Handle, 2));
            Equal(1, hero.Effects()[0].Stacks);
            foreach (Action<World> remove in new Action<World>[]
            {
                world => world.RemoveEffect(world.Actor(id).Effects()[0].Handle),
                world => world.RemoveEffects(id, mark),
                world => world.RemoveEffects(id, marked),
            })
            {
                MarkThrice();
                yard.Do(remove);
                That(!hero.Has(marked));
            }
            yard.Do(world => world.AddTag(id, marked));
            That(hero.Has(marked));
            yard.Do(world => world.RemoveTag(id, marked));
            That(!hero.Has(marked));
            yard.Do(world => world.AddStat(id, yard.Id<TagId>("Stat.Coins"), 9));
            yard.Do(world => world.AddStat(id, yard.Id<TagId>("Stat.Coins"), -2));
            Equal(7u, hero.Stats()[0].Count);
            yard.Do(world => world.SendEvent(id, yard.Id<TagId>("Event.Bell"), new Payload { Magnitude = 4 }));
            Equal((Num)4, yard.Output(OutputType.Event).Value);
            yard.Do(world => world.Message(id, yard.Id<TagId>("Message.Hello")));
            That(yard.Output(OutputType.Message) is { Point: null } message && message.Actor == id);
        }

        [Test]
        private static void Abilities()
        {
            using var yard = new Yard();
            (ActorView hero, ActorId id, AbilityId chant) = (yard.First, yard.First.Id, yard.Id<AbilityId>("Chant"));
            Handle receipt = default;
            yard.Do(world => receipt = world.Grant(id, chant, level: 3, yard.Id<ButtonId>("Throw")));
            GrantedAbility granted = hero.Abilities()[^1];
            Equal((chant, 3, yard.Id<ButtonId>("Throw")), (granted.Ability, granted.Level, granted.Button));
            yard.Do(world => world.Revoke(receipt));
            Equal(4, hero.Abilities().Length);
            yard.Do(world => world.Grant(id, yard.Id<AbilitySetId>("Extra")));

            yard.Do(world => world.Activate(id, chant));
            yard.Do(world => world.Cancel(world.Actor(id).Executions()[0].Handle));
            Equal(Detail.Cancelled, yard.Output(OutputType.Ended).Detail);
            yard.Do(world => world.Activate(id, chant));
            That(hero.Executions()[0] is { Committed: false, Remaining: 99 });
            yard.Do(world => world.Commit(world.Actor(id).Executions()[0].Handle));
            yard.Do(world => world.End(world.Actor(id).Executions()[0].Handle));
            Equal(Detail.Completed, yard.Output(OutputType.Ended).Detail);
            Equal((Detail?)Detail.Cooldown, hero.WhyNot(chant)?.Reason);

            yard.Do(world => world.Activate(id, yard.Id<AbilityId>("Aim")));
            yard.Do(world => world.AimAt(id, new Vec3(1, 0, 2)));
            Equal(new Vec3(1, 0, 2), hero.Executions()[0].Point);
            yard.Do(world => world.AimAt(id, yard.Second.Id));
            Equal(yard.Second.Id, hero.Executions()[0].Target);

            yard.Bout.Play(1, Bout.Punch);
            Equal((MovePart.Startup, Bout.Punch), (hero.MovePart, hero.Pad));
            yard.Do(world => world.Interrupt(id));
            Equal(MovePart.None, hero.MovePart);
            yard.Do(world => world.Bar(id, 5));
            Equal((Detail?)Detail.Stunned, hero.WhyNot(yard.Id<AbilityId>("Swing"))?.Reason);
        }

        [Test]
        private static void HitsDeathAndTheHud()
        {
            using var yard = new Yard();
            (ActorView hero, ActorView victim, HitId slap) = (yard.First, yard.Second, yard.Id<HitId>("Slap"));
            yard.Do(world => world.Hit(victim.Id, slap, new Payload { Source = hero.Id, Level = 2 }));
            yard.Do(world => world.Deliver(slap, new Payload { Source = hero.Id }));
            Equal(((Num)(100 - 20 - 10), (Num?)100), (victim.Bars()[0].Value, victim.Bars()[0].Max));
            Equal((hero.Id, 2), (victim.Combos()[0].Attacker, victim.Combos()[0].Hits));
            yard.Do(world => world.Hit(victim.Id, slap, new Payload { Source = hero.Id, Level = 7 }));
            yard.Bout.Play(5);
            That(victim.Life is { Deaths: 1, RespawnsIn: > 90 } && hero.Life is { Kills: 1, RespawnsIn: null });
            Equal((hero.Id, victim.Id), (yard.Sim.KillFeed()[0].Killer, yard.Sim.KillFeed()[0].Victim));
            Equal(yard.Id<TagId>("Phase.Play"), yard.Sim.Phases()[0].Tag);
            yard.Do(world => world.SetPawn(victim.Id, yard.Id<PawnId>("Giant")));
            yard.Do(world => world.Respawn(victim.Id));
            Equal((Num?)3, victim.Body?.Height);
            That(hero.Prompt is { Name: "Coffre doré", Action: "Open" } && victim.Prompt == null && hero.TimeRate == 1);
        }

        [Test]
        private static void Items()
        {
            using var yard = new Yard();
            (ActorView hero, ItemId gun, AbilityId shoot) = (yard.First, yard.Id<ItemId>("Gun"), yard.Id<AbilityId>("Shoot"));
            That(hero.WhyNot(shoot) is { Reason: Detail.Cost, Text: "Out of rounds" });
            That(hero.Explain(shoot).Contains("Stat.Rounds", StringComparison.Ordinal), hero.Explain(shoot));
            yard.Do(world => world.GiveItem(hero.Id, gun));
            That(hero.Items()[0] is { Magazine: 6, Reserve: null, Equipped: true } && hero.Explain(shoot).Length == 0);
            yard.Do(world => world.Unequip(hero.Id, gun));
            That(!hero.Items()[0].Equipped);
            yard.Do(world => world.Equip(hero.Id, gun));
            That(hero.Items()[0].Equipped);
        }

        [Test]
        private static void Actors()
        {
            using var yard = new Yard();
            ActorId made = default, bodiless = default;
            yard.Do(world =>
            {
                made = world.Spawn(yard.Id<ActorKindId>("Hero"), new Vec3(-3, 0, 1), Angle.FromDegrees(45), team: 9, summoner: yard.First.Id)!.Value;
                bodiless = world.Spawn(yard.Id<ActorKindId>("Wisp"))!.Value;
            });
            ActorView twin = yard.Sim.Actor(made);
            Equal((new Vec3(-3, 0, 1), 45f), (twin.Body!.Value.Position, twin.Body!.Value.Facing.Degrees));
            That(twin.Info.Team == 9 && twin.Info.Summoner == yard.First.Id && yard.Sim.Actor(bodiless).Body == null);
            yard.Do(world =>
            {
                world.Place(made, new Vec3(-5, 0, -6), default);
                world.SetPad(made, Bout.Throw);
                world.SetTeam(made, null);
                world.Freeze(made, 3);
            });
            That(twin.Body?.Position == new Vec3(-5, 0, -6) && twin.Pad == Bout.Throw && twin.Info is { Team: null, Frozen: true });
            yard.Do(world => world.SetReady(made, false));
            yard.Do(world => world.RemoveBody(made));
            That(!twin.Info.Ready && twin.Body == null);
            yard.Do(world => world.Despawn(made));
            That(!yard.Sim.Contains(made));
            Fails(Status.UnknownActor, "no actor", () => _ = twin.Info);
            yard.Do(world => world.AddScore(1, -4));
            Equal(-4, yard.Sim.Scores().ToArray().Single(it => it.Team == 1).Value);
            yard.Do(world => world.LoadMode(yard.Id<ModeId>("Other")));
            yard.Bout.Play(1);
            Equal(yard.Id<ModeId>("Other"), yard.Sim.Standing.Mode);
        }

        [Test]
        private static void TheLevel()
        {
            using var yard = new Yard();
            Equal("Yard", yard.Sim.Rules.Name(yard.Sim.Level));
            That(yard.Sim.Solids().ToArray().Any(it => it.Min == new Vec3(5, 0, -2) && it.Max == new Vec3(6, 3, 2) && !it.IsTriangle));
            Equal(new Vec3(2, 1, -4), yard.Sim.Volumes()[0].Shape.Position);

            var search = new Search { From = new Vec3(0, 1, 0), Range = 20, Actor = yard.First.Id, Side = SearchSide.Others };
            RayHit wall = yard.Sim.Raycast(search, new Vec3(1, 0, 0))!.Value;
            That(wall.Actor.IsNone && Math.Abs(wall.Distance.ToFloat() - 5) < 0.01f);
            That(yard.Sim.Raycast(search, new Vec3(0, 0, 1))?.Actor == yard.Second.Id && yard.Sim.Raycast(search, new Vec3(-1, 0, 0)) == null);
            (search.Arc, search.Facing) = (90, Angle.FromDegrees(90));
            ReadOnlySpan<NearBody> found = yard.Sim.Nearest(search, new NearBody[4]);
            That(found.Length == 1 && found[0].Actor == yard.Second.Id && yard.Sim.Nearest(search, default).IsEmpty);

            Footing stopped = yard.First.Slide(new Stride { Position = new Vec3(4, 0, 0), Walk = new Vec3(1, 0, 0) })!.Value;
            That(Math.Abs(stopped.Position.X.ToFloat() - 4.5f) < 0.02f && stopped.Grounded && stopped.Surface == yard.Id<TagId>("Ground.Stone"));

            ActorId ghoul = default;
            yard.Do(world => ghoul = world.Spawn(yard.Id<ActorKindId>("Ghoul"), new Vec3(7, 0, 4), Angle.FromDegrees(180), team: 9)!.Value);
            yard.Bout.Play(20);
            That(yard.Sim.Actor(ghoul).Navmesh().Length > 1 && yard.First.Path().IsEmpty);
            That(yard.Sim.Actor(ghoul).Path()[^1].X < 5, "it heads for the players");
        }

        [Test]
        private static void AGameBringsItsOwnControllerWallsAndPlaces()
        {
            Vec3 belt = new Vec3(0, 0, Num.Ratio(-1, 4)), wisp = new Vec3(0, 0, 4);
            using var yard = new Yard(new GameCode()
                .Controller((actor, stride) => actor.Info.Player == 1 && stride.Walk != default
                    ? new Footing(stride.Position + stride.Total + belt, stride.Facing, grounded: true)
                    : (Footing?)null)
                .Walls((_, from, to) => from.X > -2 && to.X < -2 ? from.X + 2 : (Num?)null)
                .Locator(actor => actor.Body == null ? wisp : (Vec3?)null));
            Pad right = default(Pad).WithStick(1, 0);
            yard.Bout.Play(1, right, right);
            Near(new System.Numerics.Vector3(0.1f, 0, 0), Axes.Unity.Position(yard.First.Body!.Value.Position));
            Near(new System.Numerics.Vector3(0.1f, 0, 2.75f), Axes.Unity.Position(yard.Second.Body!.Value.Position));
            Equal((Num?)3, yard.Sim.Raycast(new Search { From = new Vec3(1, 1, -5), Range = 9 }, new Vec3(-1, 0, 0))?.Distance);

            (ActorId target, AbilityId smite) = (default, yard.Id<AbilityId>("Smite"));
            yard.Do(world =>
            {
                world.Grant(yard.First.Id, smite);
                target = world.Spawn(yard.Id<ActorKindId>("Wisp"))!.Value;
            });
            That(yard.First.WhyNot(smite, target) == null);
            wisp = new Vec3(0, 0, 8);
            Equal((Detail?)Detail.Target, yard.First.WhyNot(smite, target)?.Reason);
        }

        /// <summary>A match under yard.toml, with a way to make requests at the start of a frame.</summary>
        private sealed class Yard : IDisposable
        {
            private readonly Rules rules;
            private Action<World>? requests;

            internal Yard(GameCode? code = null)
            {
                rules = Rules.Load("Tests/yard.toml", (code ?? new GameCode()).OnBefore(world => requests?.Invoke(world)));
                Bout = new Bout(rules: rules);
            }

            internal Bout Bout { get; }
            internal Simulation Sim => Bout.Sim;
            internal ActorView First => Bout.First;
            internal ActorView Second => Bout.Second;

            internal T Id<T>(string name) where T : unmanaged, IDefinitionId => rules.Id<T>(name);

            internal Output Output(OutputType type) => Bout.Output(type);

            internal void Do(Action<World> these)
            {
                requests = these;
                Bout.Play(1);
                requests = null;
            }

            public void Dispose()
            {
                Bout.Dispose();
                rules.Dispose();
            }
        }
    }
}
