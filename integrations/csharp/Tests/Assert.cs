using System;
using System.Numerics;
using System.Runtime.CompilerServices;

namespace Rollgas.Tests
{
    internal static class Assert
    {
        internal static void That(bool condition, string what = "it is not so", [CallerLineNumber] int line = 0)
        {
            if (!condition)
            {
                throw new InvalidOperationException($"line {line}: {what}");
            }
        }

        internal static void Equal<T>(T expected, T actual, [CallerLineNumber] int line = 0) =>
            That(Equals(expected, actual), $"expected {expected}, got {actual}", line);

        internal static void Near(Vector3 expected, Vector3 actual, [CallerLineNumber] int line = 0) =>
            That(Vector3.Distance(expected, actual) < 0.001f, $"expected {expected}, got {actual}", line);

        internal static T Throws<T>(Action action, string words = "", [CallerLineNumber] int line = 0) where T : Exception
        {
            T? thrown = null;
            try
            {
                action();
            }
            catch (T error)
            {
                thrown = error;
            }
            That(thrown != null, $"no {typeof(T).Name} was thrown", line);
            That(thrown!.Message.Contains(words, StringComparison.Ordinal), $"\"{thrown.Message}\" lacks \"{words}\"", line);
            return thrown;
        }

        internal static void Fails(Status status, string words, Action action, [CallerLineNumber] int line = 0) =>
            Equal(status, Throws<RollgasException>(action, words, line).Status, line);
    }
}
