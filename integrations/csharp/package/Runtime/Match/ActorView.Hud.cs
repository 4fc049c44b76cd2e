using System;
using System.Text;
using Rollgas.Interop;
using static Rollgas.Interop.Calls;

namespace Rollgas
{
    public readonly unsafe partial struct ActorView
    {
        /// <summary>
        /// The prompt to show for the interactable that the actor would use now, or null if there
        /// is none.
        /// </summary>
        public Prompt? Prompt
        {
            get
            {
                RollgasPrompt raw;
                bool hasFocus = Native.rollgas_prompt(Sim, Id.Value, &raw, SizeOf<RollgasPrompt>()).IsPresent();
                return Decoded(hasFocus ? new Prompt(raw, view.Rules.Strings) : (Prompt?)null);
            }
        }

        /// <summary>Its kills and deaths; null unless it plays in the mode, has a pawn or has died.</summary>
        public Life? Life
        {
            get
            {
                RollgasLife raw;
                return Native.rollgas_life(Sim, Id.Value, &raw, SizeOf<RollgasLife>()).IsPresent() ? new Life(raw) : (Life?)null;
            }
        }

        /// <summary>The pad that its player or AI is holding.</summary>
        public Pad Pad
        {
            get
            {
                RollgasPad raw;
                Native.rollgas_pad(Sim, Id.Value, &raw, SizeOf<RollgasPad>()).Check();
                return new Pad(raw);
            }
        }

        /// <summary>How fast its clock runs: 1, or less in slow motion.</summary>
        public Num TimeRate
        {
            get
            {
                long bits;
                Native.rollgas_time_rate(Sim, Id.Value, &bits).Check();
                return new Num(bits);
            }
        }

        /// <summary>Whether its attack is in startup, active or in recovery.</summary>
        public MovePart MovePart
        {
            get
            {
                RollgasMovePart part;
                Native.rollgas_move_part(Sim, Id.Value, &part).Check();
                return (MovePart)part;
            }
        }

        /// <summary>The reason why an ability could not start now, or null if it could.</summary>
        public Refusal? WhyNot(AbilityId ability, ActorId target = default)
        {
            RollgasRefusal raw;
            bool isRefused = Native.rollgas_why_not(Sim, Id.Value, ability.Value, target.Value, &raw, SizeOf<RollgasRefusal>()).IsPresent();
            return Decoded(isRefused ? new Refusal(raw, view.Rules.Strings) : (Refusal?)null);
        }

        /// <summary>
        /// Like <see cref="WhyNot"/>, but gives the reason as text for a designer, such as "holds
        /// State.Stunned". It is empty if the ability could start.
        /// </summary>
        public string Explain(AbilityId ability, ActorId target = default) =>
            Encoding.UTF8.GetString(Lists.Bytes((Actor: this, Ability: ability, Target: target), static (it, list) =>
                Native.rollgas_explain(it.Actor.Sim, it.Actor.Id.Value, it.Ability.Value, it.Target.Value, (byte*)list.Data, list.Capacity, list.Count)));

        /// <summary>The abilities that it has, in the order that they were granted.</summary>
        public ReadOnlySpan<GrantedAbility> Abilities(Span<GrantedAbility> buffer = default) =>
            Lists.Read(buffer, this, static (it, list) =>
                Native.rollgas_abilities(it.Sim, it.Id.Value, (RollgasAbility*)list.Data, list.Size, list.Capacity, list.Count));

        /// <summary>Its running abilities, oldest first.</summary>
        public ReadOnlySpan<Execution> Executions(Span<Execution> buffer = default) =>
            Lists.Read(buffer, this, static (it, list) =>
                Native.rollgas_executions(it.Sim, it.Id.Value, (RollgasExecution*)list.Data, list.Size, list.Capacity, list.Count));

        /// <summary>The bars in <c>game.bars</c> whose attributes the actor has.</summary>
        public ReadOnlySpan<Bar> Bars(Span<Bar> buffer = default) =>
            Lists.Read(buffer, this, static (it, list) =>
                Native.rollgas_bars(it.Sim, it.Id.Value, (RollgasBar*)list.Data, list.Size, list.Capacity, list.Count));

        /// <summary>The items that it carries, in the order that they were given.</summary>
        public ReadOnlySpan<CarriedItem> Items(Span<CarriedItem> buffer = default) =>
            Lists.Read(buffer, this, static (it, list) =>
                Native.rollgas_items(it.Sim, it.Id.Value, (RollgasItem*)list.Data, list.Size, list.Capacity, list.Count));

        /// <summary>The combos that it is being hit by.</summary>
        public ReadOnlySpan<Combo> Combos(Span<Combo> buffer = default) =>
            Lists.Read(buffer, this, static (it, list) =>
                Native.rollgas_combos(it.Sim, it.Id.Value, (RollgasCombo*)list.Data, list.Size, list.Capacity, list.Count));
    }
}
