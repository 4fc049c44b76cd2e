using System;
using System.IO;
using System.Linq;
using System.Reflection;

namespace Rollgas.Tests
{
    /// <summary>Marks a static method as a test. There is no test framework, so that no NuGet package is needed.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class TestAttribute : Attribute { }

    /// <summary>Runs the tests whose names contain the argument, or prints the layout. Run it in integrations/csharp.</summary>
    internal static class Program
    {
        private static int Main(string[] arguments)
        {
            if (arguments.Contains("--layout"))
            {
                Layout.Write(Console.Out);
                return 0;
            }
            int passed = 0, failed = 0;
            foreach (Type type in typeof(Program).Assembly.GetTypes())
            {
                foreach (MethodInfo method in type.GetMethods(BindingFlags.Static | BindingFlags.NonPublic))
                {
                    string name = $"{type.Name}.{method.Name}";
                    if (method.IsDefined(typeof(TestAttribute)) && arguments.All(it => name.Contains(it, StringComparison.Ordinal)))
                    {
                        _ = Passes(name, (Action)method.CreateDelegate(typeof(Action)), Console.Out) ? passed++ : failed++;
                    }
                }
            }
            Console.WriteLine($"{passed} passed, {failed} failed");
            return passed > 0 && failed == 0 ? 0 : 1;
        }

        private static bool Passes(string name, Action test, TextWriter report)
        {
            try
            {
                test();
                return true;
            }
            catch (Exception error)
            {
                report.WriteLine($"FAILED {name}: {error}");
                return false;
            }
        }
    }
}
