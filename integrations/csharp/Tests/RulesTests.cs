using System;
using System.IO;
using System.Linq;
using System.Text;
using static Rollgas.Tests.Assert;

namespace Rollgas.Tests
{
    internal static class RulesTests
    {
        [Test]
        private static void NamesAndIdsGoBothWays()
        {
            Rules rules = Bout.Rules;
            Equal(60, rules.TicksPerSecond);
            Equal("Die Punch Throw", string.Join(" ", rules.Ids<AbilityId>().Select(it => rules.Name(it))));
            Equal(rules.Ids<AbilityId>()[2], rules.Id<AbilityId>("Throw"));
            That(rules.Matches(Bout.Tag("Cue.Hit"), Bout.Tag("Cue")) && !rules.Matches(Bout.Tag("Cue"), Bout.Tag("Cue.Hit")));
            Fails(Status.UnknownName, "Health", () => rules.Id<AttributeId>("Helth"));
            Fails(Status.UnknownName, "no id 0", () => rules.Name(default(TagId)));
            That(Library.SimulationVersion > 0);
        }

        [Test]
        private static void DefinitionsHaveTheirData()
        {
            using Rules rules = Rules.Parse("attributes.Mana.data.icon = 'drop.png'");
            AttributeId mana = rules.Id<AttributeId>("Mana");
            That(rules.Data(mana, "icon") == "drop.png" && rules.Data(mana, "name") == null);
        }

        [Test]
        private static void FaultsNameTheirFileAndLine()
        {
            var files = new[] { new SourceFile("good.toml", "game.buttons = ['A']"), new SourceFile("règles/壊.toml", "\ntgas = []") };
            Fails(Status.Source, "règles/壊.toml:2:1", () => Rules.Parse(files));
            Fails(Status.Source, "absent.toml", () => Rules.Load("absent.toml"));
            using Rules unused = Rules.Parse("game.player = 'Hero'\nactors.Hero = {}\nabilities.Lost = {}"), clean = Rules.Parse(Bout.Bare);
            That(unused.WarningCount == 1 && unused.Warnings().Contains("rules.toml:3:", StringComparison.Ordinal), unused.Warnings());
            Equal((0, ""), (clean.WarningCount, clean.Warnings()));
        }

        [Test]
        private static void TextIsUtf8()
        {
            string folder = Directory.CreateDirectory(Path.Combine(Path.GetTempPath(), $"rollgas-é突-{Guid.NewGuid()}")).FullName;
            try
            {
                File.WriteAllText(Path.Combine(folder, "game.toml"), "game.buttons = ['A']", Encoding.Unicode);
                using Rules loaded = Rules.Load(folder), parsed = Rules.Parse("game.buttons = ['A']");
                Equal(parsed.Fingerprint, loaded.Fingerprint);
                That(loaded.Fingerprint != Bout.Rules.Fingerprint);
            }
            finally
            {
                Directory.Delete(folder, recursive: true);
            }
            Fails(Status.UnknownName, "🥊", () => Bout.Rules.Id<TagId>("🥊"));
            Throws<ArgumentException>(() => Bout.Rules.Id<TagId>("Cue\0.Hit"), "NUL");
            Throws<ArgumentNullException>(() => Rules.Load(null!));
        }

        [Test]
        private static void AMatchOutlivesItsRules()
        {
            var rules = Rules.Load("Tests/rules.toml");
            using var bout = new Bout(rules: rules);
            rules.Dispose();
            bout.Play(1, Bout.Punch);
            Equal("Jab", bout.First.Animation?.Section);
            Throws<ObjectDisposedException>(() => rules.Id<TagId>("Cue"), "Rules");
            Rules kept = bout.Sim.Rules;
            Equal("Health", kept.Name(Bout.Health));
            bout.Dispose();
            Throws<ObjectDisposedException>(() => kept.Name(Bout.Health), "Rules");
        }
    }
}
