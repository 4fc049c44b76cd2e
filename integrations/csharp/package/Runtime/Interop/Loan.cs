using System;

namespace Rollgas.Interop
{
    /// <summary>
    /// The match that the library lends to one callback. Each thread reuses one loan for each depth
    /// of callback, so callbacks do not allocate. Only the innermost loan can be used, so a view
    /// that was kept after its callback cannot dangle.
    /// </summary>
    internal sealed unsafe class Loan : IDisposable
    {
        [ThreadStatic]
        private static Loan? outermost;

        [ThreadStatic]
        private static Loan? current;

        private readonly SimHandle sim = new SimHandle(null, owns: false);
        private readonly Loan? outer;
        private Loan? inner;
        private RollgasWorld* world;
        private KnownRules? rules;

        private Loan(Loan? outer) => (this.outer, View, World) = (outer, new LentView(this), new World(this));

        internal View View { get; }

        internal World World { get; }

        internal SimHandle Sim => current == this ? sim : throw Expired();

        internal RollgasWorld* WorldPointer => current == this && world != null ? world : throw Expired();

        internal Rules Rules => current == this ? rules!.Of(sim) : throw Expired();

        internal static Loan Begin(RollgasSim* sim, KnownRules rules)
        {
            Loan loan = current == null ? outermost ??= new Loan(null) : current.inner ??= new Loan(current);
            loan.sim.PointAt(sim);
            (loan.rules, loan.sim.Code) = (rules, rules.Code);
            return current = loan;
        }

        internal static Loan Begin(RollgasWorld* world, KnownRules rules)
        {
            RollgasSim* sim;
            Native.rollgas_world_sim(world, &sim).Check();
            Loan loan = Begin(sim, rules);
            loan.world = world;
            return loan;
        }

        public void Dispose()
        {
            world = null;
            (rules, sim.Code, current) = (null, BoundCode.None, outer);
        }

        private static InvalidOperationException Expired() =>
            new InvalidOperationException("A callback's World or View can be used only in that callback, and on its thread.");

        private sealed class LentView : View
        {
            private readonly Loan loan;

            internal LentView(Loan loan) => this.loan = loan;

            public override Rules Rules => loan.Rules;

            internal override SimHandle Handle => loan.Sim;
        }
    }

    /// <summary>The rules that callbacks run under. The reference is weak, so that a match does not keep forgotten rules.</summary>
    internal sealed class KnownRules
    {
        private readonly WeakReference<Rules?> known = new WeakReference<Rules?>(null);

        internal KnownRules(BoundCode code) => Code = code;

        internal BoundCode Code { get; private set; }

        internal void Remember(Rules rules)
        {
            known.SetTarget(rules);
            Code = rules.Code;
        }

        internal Rules Of(SimHandle sim)
        {
            if (!known.TryGetTarget(out Rules? rules) || rules!.IsDisposed)
            {
                Remember(rules = Rules.Of(sim));
            }
            return rules;
        }
    }

    internal sealed unsafe partial class SimHandle
    {
        internal void PointAt(RollgasSim* sim) => SetHandle((IntPtr)sim);
    }
}
