using System;
using System.Runtime.InteropServices;

namespace Rollgas.Interop
{
    /// <summary>Owns one native object, and frees it once no call is using it.</summary>
    internal abstract class NativeHandle : SafeHandle
    {
        protected NativeHandle(IntPtr pointer, bool owns) : base(IntPtr.Zero, owns) => SetHandle(pointer);

        public override bool IsInvalid => handle == IntPtr.Zero;

        // IsClosed stays false while a call is using the handle, as one does during a callback.
        internal bool IsDisposed { get; private set; }

        /// <summary>For a part of another object: that object, which is freed in its place.</summary>
        internal NativeHandle? Whole { get; set; }

        /// <summary>The game's code that a call on this handle can run, which must outlive that call.</summary>
        internal BoundCode Code { get; set; } = BoundCode.None;

        /// <summary>This handle, for a call. The exception names the public type and not the handle.</summary>
        internal static T Open<T>(T handle, string owner) where T : NativeHandle =>
            handle.IsDisposed ? throw new ObjectDisposedException(owner) : handle;

        protected abstract void Free();

        protected virtual void Freed() { }

        protected override void Dispose(bool disposing)
        {
            IsDisposed = true;
            base.Dispose(disposing);
        }

        protected sealed override bool ReleaseHandle()
        {
            if (Whole != null)
            {
                Whole.Dispose();
                return true;
            }
            Free();
            Freed();
            return true;
        }
    }
}
