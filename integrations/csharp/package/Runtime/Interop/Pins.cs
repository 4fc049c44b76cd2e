using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Rollgas.Interop
{
    /// <summary>Keeps any number of arrays and strings in place for a call that is not made on every frame.</summary>
    internal sealed unsafe class Pins : IDisposable
    {
        private readonly List<GCHandle> pins = new List<GCHandle>();

        internal byte* Bytes(byte[] bytes) => (byte*)Pin(bytes);

        internal byte* Text(string text, string name) => Bytes(Encoding.UTF8.GetBytes(Utf8.WithoutNul(text, name) + "\0"));

        internal byte** Texts(string[] texts, string name) => (byte**)Pin(Array.ConvertAll(texts, it => (IntPtr)Text(it, name)));

        public void Dispose() => pins.ForEach(pin => pin.Free());

        private IntPtr Pin(Array array)
        {
            pins.Add(GCHandle.Alloc(array, GCHandleType.Pinned));
            return pins[^1].AddrOfPinnedObject();
        }
    }
}
