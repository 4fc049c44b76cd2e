using System;

namespace Rollgas.Interop
{
    /// <summary>The static methods through which the library calls a game's code. None lets an exception out.</summary>
    internal static unsafe class Entries
    {
        internal static readonly void* Action = Callbacks.Entry<Native.RollgasAction>(Act);
        internal static readonly void* Hook = Callbacks.Entry<Native.RollgasHook>(RunHook);
        internal static readonly void* Check = Callbacks.Entry<Native.RollgasCheck>(RunCheck);
        internal static readonly void* Calculation = Callbacks.Entry<Native.RollgasCalculation>(Calculate);
        internal static readonly void* Controller = Callbacks.Entry<Native.RollgasController>(Move);
        internal static readonly void* Locator = Callbacks.Entry<Native.RollgasLocator>(Locate);
        internal static readonly void* Walls = Callbacks.Entry<Native.RollgasWalls>(FindWall);
        internal static readonly void* Upgrade = Callbacks.Entry<Native.RollgasUpgrade>(RunUpgrade);

        [MonoPInvokeCallback(typeof(Native.RollgasAction))]
        private static void Act(void* user, RollgasWorld* world, RollgasCall* call)
        {
            try
            {
                if (!Callbacks.HasFailed)
                {
                    using Loan loan = Loan.Begin(world, Unpack(user, out Function function));
                    function.Act!(loan.World, new Call(call, loan));
                }
            }
            catch (Exception error)
            {
                Callbacks.Keep(error);
            }
        }

        [MonoPInvokeCallback(typeof(Native.RollgasHook))]
        private static void RunHook(void* user, RollgasWorld* world)
        {
            try
            {
                if (!Callbacks.HasFailed)
                {
                    using Loan loan = Loan.Begin(world, Unpack(user, out Function function));
                    ((Action<World>)function.Other!)(loan.World);
                }
            }
            catch (Exception error)
            {
                Callbacks.Keep(error);
            }
        }

        [MonoPInvokeCallback(typeof(Native.RollgasCheck))]
        private static byte RunCheck(void* user, RollgasSim* sim, RollgasCall* call)
        {
            try
            {
                if (!Callbacks.HasFailed)
                {
                    using Loan loan = Loan.Begin(sim, Unpack(user, out Function function));
                    return Calls.Byte(function.Check!(loan.View, new Call(call, loan)));
                }
            }
            catch (Exception error)
            {
                Callbacks.Keep(error);
            }
            return 0;
        }

        [MonoPInvokeCallback(typeof(Native.RollgasCalculation))]
        private static long Calculate(void* user, RollgasSim* sim, RollgasCall* call, long* values)
        {
            try
            {
                if (!Callbacks.HasFailed)
                {
                    using Loan loan = Loan.Begin(sim, Unpack(user, out Function function));
                    var given = new ReadOnlySpan<Num>(values, function.Values);
                    return ((GameCalculation)function.Other!)(loan.View, new Call(call, loan), given).Bits;
                }
            }
            catch (Exception error)
            {
                Callbacks.Keep(error);
            }
            return 0;
        }

        [MonoPInvokeCallback(typeof(Native.RollgasController))]
        private static byte Move(void* user, RollgasSim* sim, uint actor, RollgasStride* stride, RollgasFooting* result)
        {
            try
            {
                if (!Callbacks.HasFailed)
                {
                    using Loan loan = Loan.Begin(sim, Unpack(user, out Function function));
                    Footing? footing = ((CharacterMover)function.Other!)(loan.View.Actor(new ActorId(actor)), new Stride(*stride));
                    *result = footing.GetValueOrDefault().Raw;
                    return Calls.Byte(footing.HasValue);
                }
            }
            catch (Exception error)
            {
                Callbacks.Keep(error);
            }
            return 0;
        }

        [MonoPInvokeCallback(typeof(Native.RollgasLocator))]
        private static byte Locate(void* user, RollgasSim* sim, uint actor, RollgasVec3* result)
        {
            try
            {
                if (!Callbacks.HasFailed)
                {
                    using Loan loan = Loan.Begin(sim, Unpack(user, out Function function));
                    Vec3? place = ((Func<ActorView, Vec3?>)function.Other!)(loan.View.Actor(new ActorId(actor)));
                    *result = place.GetValueOrDefault().Raw;
                    return Calls.Byte(place.HasValue);
                }
            }
            catch (Exception error)
            {
                Callbacks.Keep(error);
            }
            return 0;
        }

        [MonoPInvokeCallback(typeof(Native.RollgasWalls))]
        private static byte FindWall(void* user, RollgasSim* sim, RollgasVec3* from, RollgasVec3* to, long* result)
        {
            try
            {
                if (!Callbacks.HasFailed)
                {
                    using Loan loan = Loan.Begin(sim, Unpack(user, out Function function));
                    Num? distance = ((Func<View, Vec3, Vec3, Num?>)function.Other!)(loan.View, new Vec3(*from), new Vec3(*to));
                    *result = distance.GetValueOrDefault().Bits;
                    return Calls.Byte(distance.HasValue);
                }
            }
            catch (Exception error)
            {
                Callbacks.Keep(error);
            }
            return 0;
        }

        [MonoPInvokeCallback(typeof(Native.RollgasUpgrade))]
        private static byte RunUpgrade(void* user, byte isActor, uint oldVersion, byte* old, nuint oldSize, byte* state, nuint size)
        {
            try
            {
                if (!Callbacks.HasFailed)
                {
                    Unpack(user, out Function function);
                    var saved = new ReadOnlySpan<byte>(old, (int)oldSize);
                    return Calls.Byte(((StateUpgrade)function.Other!)(isActor != 0, oldVersion, saved, new Span<byte>(state, (int)size)));
                }
            }
            catch (Exception error)
            {
                Callbacks.Keep(error);
            }
            return 0;
        }

        private static KnownRules Unpack(void* user, out Function function)
        {
            BoundFunction bound = Callbacks.Target<BoundFunction>(user)!;
            function = bound.Function;
            return bound.Rules;
        }
    }
}
