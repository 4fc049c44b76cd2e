using System;
using System.Collections.Generic;
using Rollgas.Interop;
using static Rollgas.Interop.Calls;

namespace Rollgas
{
    /// <summary>
    /// A callback that runs for <c>{ custom = "Name" }</c> in a list of actions, or that pays a
    /// custom cost.
    /// </summary>
    public delegate void GameAction(World world, Call call);

    /// <summary>
    /// A callback that decides a check in <c>checks = ["Name"]</c>, or whether a custom cost can be
    /// paid.
    /// </summary>
    public delegate bool GameCheck(View view, Call call);

    /// <summary>For <c>calc(Name, a, b)</c> in a formula.</summary>
    public delegate Num GameCalculation(View view, Call call, ReadOnlySpan<Num> values);

    /// <summary>
    /// Your own character controller. Return where the body ends up, or null to use the built-in
    /// controller. Pushes between bodies go through it too.
    /// </summary>
    public delegate Footing? CharacterMover(ActorView actor, Stride stride);

    /// <summary>
    /// Converts state saved by another version of your code, for an actor or for the match. Write
    /// the new state to <paramref name="state"/>, which starts as zeros. Return false to refuse the
    /// save or the character. Both spans are padded to a multiple of 8 bytes.
    /// </summary>
    public delegate bool StateUpgrade(bool isActor, uint oldVersion, ReadOnlySpan<byte> old, Span<byte> state);

    /// <summary>
    /// Your game's own callbacks. The rules copy them as they are loaded, so register everything
    /// first.
    /// </summary>
    /// <remarks>
    /// A rollback runs your code again, so it must depend on nothing but the match. Keep everything
    /// that changes in the match's own state. Do not use floats, clocks or <see cref="Random"/>.
    /// </remarks>
    public sealed unsafe class GameCode
    {
        private readonly List<Func<Binding, RollgasStatus>> registrations = new List<Func<Binding, RollgasStatus>>();
        private readonly uint version;
        private nuint stateSize;
        private nuint actorStateSize;

        /// <summary>
        /// Creates game code with no callbacks. Raise <paramref name="version"/> whenever the code
        /// or its state changes.
        /// </summary>
        public GameCode(uint version = 0) => this.version = version;

        /// <summary>Gives the match a <typeparamref name="T"/>, which starts as zeros, and is saved, hashed and rolled back.</summary>
        /// <exception cref="ArgumentException">The type has a float, a pointer or padding.</exception>
        public GameCode WithState<T>() where T : unmanaged
        {
            stateSize = PlainData<T>.Size;
            return this;
        }

        /// <summary>As <see cref="WithState"/>, for each actor.</summary>
        public GameCode WithActorState<T>() where T : unmanaged
        {
            actorStateSize = PlainData<T>.Size;
            return this;
        }

        /// <summary>Registers an action.</summary>
        public GameCode Action(string name, GameAction action) =>
            Add(new Function { Act = NotNull(action, nameof(action)) }, name, (code, text, user) =>
                Native.rollgas_code_action(code, text, Entries.Action, user));

        /// <summary>Registers a check.</summary>
        public GameCode Check(string name, GameCheck check) =>
            Add(new Function { Check = NotNull(check, nameof(check)) }, name, (code, text, user) =>
                Native.rollgas_code_check(code, text, Entries.Check, user));

        /// <summary>
        /// Registers a cost, which the rules use as <c>{ custom = "Name" }</c> in <c>costs</c>. It
        /// is paid only if all of the ability's costs can be paid.
        /// </summary>
        public GameCode Cost(string name, GameCheck canPay, GameAction pay) =>
            Add(new Function { Check = NotNull(canPay, nameof(canPay)), Act = NotNull(pay, nameof(pay)) }, name, (code, text, user) =>
                Native.rollgas_code_cost(code, text, Entries.Check, Entries.Action, user));

        /// <summary>
        /// Registers a calculation. The rules must pass it exactly <paramref name="values"/>
        /// arguments, which is at most 8.
        /// </summary>
        public GameCode Calculation(string name, int values, GameCalculation calculation) =>
            Add(new Function { Other = NotNull(calculation, nameof(calculation)), Values = values }, name, (code, text, user) =>
                Native.rollgas_code_calculation(code, text, Unsigned(values, nameof(values)), Entries.Calculation, user));

        /// <summary>
        /// Sets the hook that runs once, before frame 0, after the players' actors have been
        /// created.
        /// </summary>
        public GameCode OnStart(Action<World> hook) => Hook(Native.ROLLGAS_HOOK_START, hook);

        /// <summary>
        /// Sets the hook that runs before input is read. Its requests are carried out on this
        /// frame.
        /// </summary>
        public GameCode OnBefore(Action<World> hook) => Hook(Native.ROLLGAS_HOOK_BEFORE, hook);

        /// <summary>
        /// Sets the hook that runs after abilities have acted and bodies have moved, and before
        /// hits are detected.
        /// </summary>
        public GameCode OnPhysics(Action<World> hook) => Hook(Native.ROLLGAS_HOOK_PHYSICS, hook);

        /// <summary>
        /// Sets the hook that runs last, and can read the frame's outputs. Its requests are carried
        /// out on the next frame.
        /// </summary>
        public GameCode OnAfter(Action<World> hook) => Hook(Native.ROLLGAS_HOOK_AFTER, hook);

        /// <summary>
        /// Sets your own character controller. It can call <see cref="ActorView.Slide"/> to run the
        /// built-in one.
        /// </summary>
        public GameCode Controller(CharacterMover controller) =>
            Add(NotNull(controller, nameof(controller)), (code, _, user) => Native.rollgas_code_controller(code, Entries.Controller, user));

        /// <summary>
        /// Sets the callback that gives an actor's position, for an ability's <c>range</c>. Return
        /// null to use the position of the actor's body.
        /// </summary>
        public GameCode Locator(Func<ActorView, Vec3?> locator) =>
            Add(NotNull(locator, nameof(locator)), (code, _, user) => Native.rollgas_code_locator(code, Entries.Locator, user));

        /// <summary>
        /// Sets the callback that tests against your own walls. Given two points, return the
        /// distance from the first to the nearest wall between them, or null if there is none.
        /// </summary>
        public GameCode Walls(Func<View, Vec3, Vec3, Num?> walls) =>
            Add(NotNull(walls, nameof(walls)), (code, _, user) => Native.rollgas_code_walls(code, Entries.Walls, user));

        /// <summary>
        /// Sets the callback that converts saves and characters from another version of your code.
        /// Without one, they are refused.
        /// </summary>
        public GameCode Upgrade(StateUpgrade upgrade) =>
            Add(NotNull(upgrade, nameof(upgrade)), (code, _, user) => Native.rollgas_code_upgrade(code, Entries.Upgrade, user));

        /// <summary>Makes the native code for one set of rules.</summary>
        internal Binding Bind()
        {
            var binding = new Binding(version, stateSize, actorStateSize);
            try
            {
                registrations.ForEach(register => register(binding).Check());
                return binding;
            }
            catch
            {
                binding.Dispose();
                throw;
            }
        }

        private delegate RollgasStatus Register(CodeHandle code, byte* name, void* user);

        private GameCode Hook(uint time, Action<World> hook) =>
            Add(NotNull(hook, nameof(hook)), (code, _, user) => Native.rollgas_code_hook(code, time, Entries.Hook, user));

        private GameCode Add(Delegate unnamed, Register register) => Add(new Function { Other = unnamed }, "", register);

        private GameCode Add(Function function, string name, Register register)
        {
            Utf8.WithoutNul(name, nameof(name));
            registrations.Add(binding =>
            {
                using var pins = new Pins();
                return register(binding.Handle, pins.Text(name, nameof(name)), binding.UserData(function));
            });
            return this;
        }
    }
}
