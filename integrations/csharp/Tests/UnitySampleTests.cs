using System;
using System.IO;
using System.Reflection;
using System.Threading;
using Rollgas.Samples;
using UnityEngine;
using static Rollgas.Tests.Assert;

namespace Rollgas.Tests
{
    internal static class UnitySampleTests
    {
        [Test]
        private static void TwoWindowsAgreeOnTheWinner()
        {
            int port = Window.TwoFreePorts();
            using Window first = new Window(port), second = new Window(port), third = new Window(port);
            first.Click("Player 1");
            second.Click("Player 2");
            That(third.Click("Player 1").Contains(port.ToString(System.Globalization.CultureInfo.InvariantCulture), StringComparison.Ordinal), "the port is taken");

            // The second player punches until the first has died twice.
            bool wasHidden = false, wasSquashed = false;
            for (int frame = 0; frame < 3000 && !(first.Status == "Player 2 wins" && second.Status == "Player 2 wins"); frame++)
            {
                first.Update(punches: false);
                second.Update(punches: frame % 25 < 5);
                wasHidden |= !first.Model(0).gameObject.activeSelf;
                wasSquashed |= first.Model(0).localScale.y < 1;
                Thread.Sleep(1);
            }
            Equal(("Player 2 wins", "Player 2 wins", true, true), (first.Status, second.Status, wasHidden, wasSquashed));
        }

        [Test]
        private static void UpOnTheStickWalksAlongUnitysForward()
        {
            using var window = new Window(0);
            window.Click("Offline");
            for (int frame = 0; frame < 50; frame++)
            {
                window.Update(punches: false, vertical: 1);
            }
            Transform walker = window.Model(0), other = window.Model(1);
            That(walker.position.x == -1 && Math.Abs(walker.position.z - 4) < 0.15f, $"one second at 4 m/s gave {walker.position.z}");
            Equal((0f, 270f), (walker.rotation.eulerAngles.y, other.rotation.eulerAngles.y));
            Equal(60f, MathF.Round(Angle.FromDegrees(30).ToUnity().eulerAngles.y));
            Equal(new Vector3(1, 2, 3), new Vec3(1, 2, 3).ToUnity());
        }

        /// <summary>Drives the sample as Unity does: by the names of its private members.</summary>
        private sealed class Window : IDisposable
        {
            private const BindingFlags Private = BindingFlags.Instance | BindingFlags.NonPublic;

            private readonly TwoPlayers sample = new TwoPlayers();

            internal Window(int port)
            {
                var rules = new TextAsset { name = "Fight.toml", bytes = File.ReadAllBytes("package/Samples~/TwoPlayers/Fight.toml.txt") };
                Field("rulesFile").SetValue(sample, rules);
                Field("firstPort").SetValue(sample, port);
                Send("Start");
            }

            internal string Status => Click(null);

            internal static int TwoFreePorts()
            {
                using var bout = new Bout();
                Netplay Bind(int port) => Netplay.OverUdp(bout.Sim, Session.Players(Seat.Local, Seat.Empty), port);
                for (int attempt = 0; ; attempt++)
                {
                    try
                    {
                        using Netplay first = Bind(0), next = Bind(first.Info.Port + 1);
                        return first.Info.Port;
                    }
                    catch (RollgasException) when (attempt < 20) { }
                }
            }

            /// <summary>Clicks a button, and gives the status that is shown afterwards.</summary>
            internal string Click(string? button)
            {
                foreach (string? clicked in new[] { button, null })
                {
                    GUILayout.Labels.Clear();
                    GUILayout.Clicked = clicked;
                    Send("OnGUI");
                }
                return GUILayout.Labels[0];
            }

            internal void Update(bool punches, float vertical = 0)
            {
                (Input.IsSpaceDown, Input.Vertical) = (punches, vertical);
                Send("Update");
            }

            internal Transform Model(int player) => ((Transform[])Field("models").GetValue(sample)!)[player];

            public void Dispose() => Send("OnDestroy");

            private static FieldInfo Field(string name) => typeof(TwoPlayers).GetField(name, Private)!;

            private void Send(string message) => ((Action)typeof(TwoPlayers).GetMethod(message, Private)!.CreateDelegate(typeof(Action), sample))();
        }
    }
}
