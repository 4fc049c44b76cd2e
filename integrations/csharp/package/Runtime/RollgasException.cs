using System;

namespace Rollgas
{
    /// <summary>The library refused a call. The message is the library's own, and names the cause.</summary>
    public sealed class RollgasException : Exception
    {
        internal RollgasException(Status status, string message) : base(message) => Status = status;

        /// <summary>The kind of error.</summary>
        public Status Status { get; }
    }
}
