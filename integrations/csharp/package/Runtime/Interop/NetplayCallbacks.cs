using System;
using System.Runtime.InteropServices;

namespace Rollgas.Interop
{
    /// <summary>
    /// A session's transport and its end condition. The session's handle owns this, and the library has only
    /// a weak reference. So a session that nobody disposes is still collected, and its finalizer, which
    /// runs on another thread, calls none of the user's code.
    /// </summary>
    internal sealed unsafe class NetplayCallbacks : IDisposable
    {
        internal static readonly void* EndEntry = Callbacks.Entry<Native.RollgasEndCondition>(IsOver);
        private static readonly void* SendEntry = Callbacks.Entry<Native.RollgasSend>(Send);
        private static readonly void* ReceiveEntry = Callbacks.Entry<Native.RollgasReceive>(Receive);
        private static readonly void* ClockEntry = Callbacks.Entry<Native.RollgasClock>(Now);

        private readonly Transport? transport;
        private GCHandle self;
        private ulong microseconds;

        internal NetplayCallbacks(Transport? transport = null) => this.transport = transport;

        internal Func<View, bool>? End { get; set; }

        internal KnownRules Rules { get; } = new KnownRules(BoundCode.None);

        internal void* User => (void*)GCHandle.ToIntPtr(self.IsAllocated ? self : self = GCHandle.Alloc(this, GCHandleType.Weak));

        internal RollgasTransport Transport => new RollgasTransport
        {
            user = User,
            send = SendEntry,
            receive = ReceiveEntry,
            now = transport!.Now.HasValue ? ClockEntry : null,
            shared_addresses = Calls.Byte(transport.HasSharedAddresses),
        };

        public void Dispose()
        {
            if (self.IsAllocated)
            {
                self.Free();
            }
        }

        private static NetplayCallbacks? Callable(void* user) => Callbacks.HasFailed ? null : Callbacks.Target<NetplayCallbacks>(user);

        [MonoPInvokeCallback(typeof(Native.RollgasEndCondition))]
        private static byte IsOver(void* user, RollgasSim* sim)
        {
            try
            {
                if (Callable(user) is NetplayCallbacks it)
                {
                    using Loan loan = Loan.Begin(sim, it.Rules);
                    return Calls.Byte(it.End!(loan.View));
                }
            }
            catch (Exception error)
            {
                Callbacks.Keep(error);
            }
            return 0;
        }

        [MonoPInvokeCallback(typeof(Native.RollgasSend))]
        private static byte Send(void* user, ulong to, byte* datagram, nuint length)
        {
            try
            {
                Callable(user)?.transport!.Send(to, new ReadOnlySpan<byte>(datagram, (int)length));
                return 1;
            }
            catch (Exception error)
            {
                Callbacks.Keep(error);
                return 0;
            }
        }

        [MonoPInvokeCallback(typeof(Native.RollgasReceive))]
        private static int Receive(void* user, ulong* from, byte* buffer, nuint capacity)
        {
            try
            {
                return Callable(user)?.transport!.Receive(out *from, new Span<byte>(buffer, (int)capacity)) ?? 0;
            }
            catch (Exception error)
            {
                Callbacks.Keep(error);
                return -1;
            }
        }

        [MonoPInvokeCallback(typeof(Native.RollgasClock))]
        private static ulong Now(void* user)
        {
            NetplayCallbacks? it = Callbacks.Target<NetplayCallbacks>(user);
            try
            {
                if (Callable(user)?.transport!.Now is TimeSpan now)
                {
                    it!.microseconds = checked((ulong)now.Ticks) / (TimeSpan.TicksPerMillisecond / 1000);
                }
            }
            catch (Exception error)
            {
                Callbacks.Keep(error);
            }
            return it?.microseconds ?? 0;
        }
    }

    internal sealed partial class NetplayHandle
    {
        internal NetplayCallbacks? Callbacks { get; set; }

        protected override void Freed() => Callbacks?.Dispose();
    }
}
