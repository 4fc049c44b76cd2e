using System;
using System.Linq;
using System.Numerics;
using static Rollgas.Tests.Assert;

namespace Rollgas.Tests
{
    internal static class ValueTests
    {
        [Test]
        private static void ArithmeticIsExactThenRoundedTowardZeroAndSaturated()
        {
            var random = new Random(1);
            long Any() => (((long)random.Next() << 33) ^ ((long)random.Next() << 2) ^ random.Next(4)) >> random.Next(64);
            long[] edges = { 0, 1, -1, 1L << 32, -1L << 32, (1L << 48) - 1, long.MaxValue, -long.MaxValue };
            long[] samples = edges.Concat(Enumerable.Range(0, 60).Select(_ => Any())).ToArray();
            static long Saturated(BigInteger exact) => (long)BigInteger.Max(-long.MaxValue, BigInteger.Min(long.MaxValue, exact));
            foreach (long a in samples)
            {
                Equal(Saturated(-(BigInteger)a), (-Num.FromBits(a)).Bits);
                foreach (long b in samples)
                {
                    (Num left, Num right) = (Num.FromBits(a), Num.FromBits(b));
                    Equal(Saturated((BigInteger)a + b), (left + right).Bits);
                    Equal(Saturated((BigInteger)a - b), (left - right).Bits);
                    Equal(Saturated((BigInteger)a * b / (1L << 32)), (left * right).Bits);
                    Equal(b == 0 ? Math.Sign(a) * long.MaxValue : Saturated((BigInteger)a * (1L << 32) / b), (left / right).Bits);
                }
            }
            Equal(Num.FromDouble(-1.5), Num.Ratio(3, -2));
            Equal(2863311531L, Num.Ratio(2, 3).Bits);
            Equal(Num.Ratio(3, 2), Num.Ratio(9, 4).Sqrt());
            Equal(-1, Num.Ratio(-3, 2).ToInt());
            Throws<ArgumentOutOfRangeException>(() => Num.FromDouble(double.NaN));
        }

        [Test]
        private static void AnglesWrapAndBlendTheShortWay()
        {
            Equal(Angle.FromBits(49152), Angle.FromDegrees(-90));
            Equal(Angle.FromBits(16384), Angle.FromDegrees(450));
            Angle heading = Angle.Atan2(3, 0);
            Equal((90f, (Num)1, (Num)0), (heading.Degrees, heading.Sin, heading.Cos));
            Equal(0f, Angle.Lerp(Angle.FromDegrees(315), Angle.FromDegrees(45), 0.5f).Degrees);
        }

        [Test]
        private static void APadClampsItsStickAndReleasesButtons()
        {
            ButtonId punch = Bout.Rules.Id<ButtonId>("Punch");
            Pad pad = Bout.Throw.Holding(punch).WithStick(-3, float.NaN);
            That(pad.Holds(punch) && pad.MoveX == -127 && pad.MoveY == 0);
            Equal(Bout.Throw, pad.Holding(punch, isDown: false).WithStick(0, 0));
            Throws<ArgumentException>(() => pad.Holding(default), "is not set");
        }
    }

    internal static class AxesTests
    {
        private static readonly (ModelFront Front, Vector3 Direction)[] Models =
        {
            (ModelFront.PlusX, Vector3.UnitX), (ModelFront.PlusZ, Vector3.UnitZ), (ModelFront.MinusZ, -Vector3.UnitZ),
        };

        [Test]
        private static void OnlyRightHandedEnginesNegateZ()
        {
            using var bout = new Bout(new Setup(2) { Mode = "Askew" });
            Vec3 place = bout.Second.Body!.Value.Position;
            Near(new Vector3(-4, 0, 7), Axes.Unity.Position(place));
            Near(new Vector3(-4, 0, -7), Axes.RightHanded.Position(place));
            Equal(place, Axes.RightHanded.ToRollgas(new Vector3(-4, 0, -7)));
        }

        // A camera behind the scene has +x on its right. It looks along +z in Unity, and along −z in Godot.
        [Test]
        private static void TheStickMovesABodyRightAndAwayOnEitherScreen()
        {
            using var bout = new Bout(new Setup(2) { Mode = "Askew" });
            bout.Play(1, default(Pad).WithStick(1, 0), default(Pad).WithStick(0, 1));
            const float half = 6f / 60 / 2;
            Near(new Vector3(1 + half, 0, 2), Axes.Unity.Position(bout.First.Body!.Value, 0.5f));
            Near(new Vector3(-4, 0, 7 + half), Axes.Unity.Position(bout.Second.Body!.Value, 0.5f));
            Near(new Vector3(1 + half, 0, -2), Axes.RightHanded.Position(bout.First.Body!.Value, 0.5f));
            Near(new Vector3(-4, 0, -7 - half), Axes.RightHanded.Position(bout.Second.Body!.Value, 0.5f));
        }

        // Both engines turn a vector by a quaternion with the same formula as System.Numerics.
        [Test]
        private static void ATurnedModelLooksWhereItsDartFlies()
        {
            using var bout = new Bout(new Setup(2) { Mode = "Askew" });
            bout.Play(3, Bout.Throw, Bout.Throw);
            Equal(2, bout.Sim.Projectiles().Length);
            foreach (Projectile dart in bout.Sim.Projectiles())
            {
                Body body = bout.Sim.Actor(dart.Owner).Body!.Value;
                foreach (Axes axes in new[] { Axes.Unity, Axes.RightHanded })
                {
                    Vector3 flight = Vector3.Normalize(axes.Position(dart.Position) - axes.Position(dart.Previous));
                    foreach ((ModelFront front, Vector3 direction) in Models)
                    {
                        Angle yaw = axes.Yaw(body, 0.5f, front);
                        Near(flight, Vector3.Transform(direction, Quaternion.CreateFromAxisAngle(Vector3.UnitY, yaw.Radians)));
                        Equal(body.Facing, axes.Heading(yaw, front));
                    }
                }
            }
            Equal(Angle.FromDegrees(60), Axes.Unity.Yaw(Angle.FromDegrees(30), ModelFront.PlusZ));
            Equal(Angle.FromDegrees(30), Axes.RightHanded.Yaw(Angle.FromDegrees(30), ModelFront.PlusX));
        }
    }
}
