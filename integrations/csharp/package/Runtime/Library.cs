using System;
using Rollgas.Interop;

namespace Rollgas
{
    /// <summary>The versions of the native library.</summary>
    public static class Library
    {
        /// <summary>The version of the C interface that the native library has.</summary>
        public static int ApiVersion => (int)Native.rollgas_api_version();

        /// <summary>
        /// The simulation's version, which goes up whenever the same rules and inputs would play
        /// differently. All peers must have the same one.
        /// </summary>
        public static int SimulationVersion => (int)Native.rollgas_simulation_version();

        /// <summary>Refuses an old native library at the start, where a missing function would fail in mid-match.</summary>
        internal static void CheckVersion()
        {
            if (ApiVersion < Native.ROLLGAS_API_VERSION)
            {
                throw new NotSupportedException(
                    $"The native library rollgas_c has version {ApiVersion}, and this package needs " +
                    $"{Native.ROLLGAS_API_VERSION}. Build it again from the same checkout.");
            }
        }
    }
}
