#nullable enable
using System;
using UnityEngine;

namespace Rollgas.Samples
{
    /// <summary>A fight between two capsules. The arrow keys move, and the space bar punches.</summary>
    public sealed class TwoPlayers : MonoBehaviour
    {
        [Tooltip("The rules: drop Fight.toml.txt here.")]
        [SerializeField] private TextAsset? rulesFile = null;

        [Tooltip("The other player's machine.")]
        [SerializeField] private string otherHost = "127.0.0.1";

        [Tooltip("Player 1's UDP port. Player 2 has the next.")]
        [SerializeField] private int firstPort = 7000;

        private const int MostTicksInAFrame = 5;

        private readonly Transform[] models = new Transform[2];
        private readonly int[] flashUntil = new int[2];
        private readonly Pad[] pads = new Pad[2];
        private Rules? rules;
        private Netplay? netplay;
        private ButtonId punch;
        private AttributeId health;
        private TagId hitCue;
        private int localPlayers;
        private float ticksDue;
        private string status = "";

        private void Start()
        {
            // A window that stops when it loses focus would stall the other.
            Application.runInBackground = true;
            if (rulesFile == null)
            {
                status = "Give this component its Rules File.";
                return;
            }
            rules = Rules.Parse(new[] { new SourceFile(rulesFile.name, rulesFile.bytes) });
            (punch, health, hitCue) = (rules.Id<ButtonId>("Punch"), rules.Id<AttributeId>("Health"), rules.Id<TagId>("Cue.Hit"));
            (models[0], models[1]) = (MakeModel(), MakeModel());
        }

        private void Update()
        {
            if (netplay == null || rules == null)
            {
                return;
            }
            pads[0] = default(Pad)
                .WithStick(Input.GetAxisRaw("Horizontal"), Input.GetAxisRaw("Vertical"))
                .Holding(punch, Input.GetKey(KeyCode.Space));
            try
            {
                ticksDue = Math.Min(ticksDue + Time.unscaledDeltaTime * rules.TicksPerSecond, MostTicksInAFrame);
                for (; ticksDue >= 1; ticksDue--)
                {
                    Tick(netplay);
                }
                Draw(netplay.Simulation, netplay.IsFinished ? 1 : ticksDue);
            }
            catch (RollgasException error)
            {
                Leave();
                status = error.Message;
            }
        }

        private void OnGUI()
        {
            GUILayout.Label(status);
            if (netplay != null)
            {
                GUILayout.Label($"Health: {netplay.Simulation.Player(0).Attribute(health)} and {netplay.Simulation.Player(1).Attribute(health)}");
                if (GUILayout.Button("Leave"))
                {
                    Leave();
                }
            }
            else if (rules != null)
            {
                if (GUILayout.Button("Offline"))
                {
                    Begin(rules, null);
                }
                if (GUILayout.Button("Player 1"))
                {
                    Begin(rules, 0);
                }
                if (GUILayout.Button("Player 2"))
                {
                    Begin(rules, 1);
                }
            }
        }

        private void OnDestroy()
        {
            Leave();
            rules?.Dispose();
        }

        private static Transform MakeModel()
        {
            Transform feet = new GameObject("Fighter").transform;
            AddPart(feet, PrimitiveType.Capsule, new Vector3(0, 1, 0), size: 1);
            AddPart(feet, PrimitiveType.Cube, new Vector3(0, 1.5f, 0.5f), size: 0.3f);
            return feet;
        }

        private static void AddPart(Transform feet, PrimitiveType shape, Vector3 place, float size)
        {
            Transform part = GameObject.CreatePrimitive(shape).transform;
            part.SetParent(feet, false);
            (part.localPosition, part.localScale) = (place, new Vector3(size, size, size));
        }

        /// <summary>Starts a match as one player, or offline.</summary>
        private void Begin(Rules rules, int? me)
        {
            var sim = new Simulation(rules, new Setup(players: 2, seed: 1));
            try
            {
                netplay = me is int player ? Connect(sim, player) : Netplay.Offline(sim);
            }
            catch (RollgasException error)
            {
                sim.Dispose();
                status = error.Message;
                return;
            }
            netplay.Until(view => view.Standing.Decided);
            (localPlayers, status) = (netplay.LocalPlayers().Length, me == null ? "Fight!" : "Waiting for the other player");
            Array.Clear(flashUntil, 0, flashUntil.Length);
        }

        private Netplay Connect(Simulation sim, int me)
        {
            Seat other = Seat.Remote($"{otherHost}:{firstPort + 1 - me}");
            Session session = me == 0 ? Session.Players(Seat.Local, other) : Session.Players(other, Seat.Local);
            return Netplay.OverUdp(sim, session, firstPort + me);
        }

        private void Tick(Netplay netplay)
        {
            foreach (NetEvent happened in netplay.Advance(pads.AsSpan(0, localPlayers)))
            {
                status = happened.Type switch
                {
                    NetEventType.Connected or NetEventType.Resumed => "Fight!",
                    NetEventType.Interrupted => "Waiting for the other player",
                    NetEventType.Disconnected => "The other player has left",
                    NetEventType.Decided => happened.Winner is int team ? $"Player {team + 1} wins" : "A draw",
                    NetEventType.Finished => status,
                    _ => happened.Type.ToString(),
                };
            }

            // A cue starts once, however often its frame is played again. Sounds and sparks belong here.
            Simulation sim = netplay.Simulation;
            foreach (Notice notice in netplay.Notices)
            {
                if (notice.Tag == hitCue && sim.Contains(notice.Actor) && sim.Actor(notice.Actor).Info.Player is int victim)
                {
                    flashUntil[victim] = notice.Change switch
                    {
                        Change.Started => notice.Frame + 10,
                        Change.Cancelled => 0,
                        _ => flashUntil[victim],
                    };
                }
            }
        }

        private void Draw(Simulation sim, float share)
        {
            for (int player = 0; player < models.Length; player++)
            {
                Body? body = sim.Player(player).Body;
                models[player].gameObject.SetActive(body.HasValue);
                if (body.HasValue)
                {
                    models[player].Follow(body.Value, share);
                    models[player].localScale = new Vector3(1, sim.Frame < flashUntil[player] ? 0.8f : 1, 1);
                }
            }
        }

        private void Leave()
        {
            netplay?.Dispose();
            netplay?.Simulation.Dispose();
            (netplay, status) = (null, "");
        }
    }
}
