//! Previews what an ability would do. It runs on a copy of the state, with the same code as a step,
//! but no time passes: the ability's actions run one after another, and each hit lands on the
//! target.

use crate::base::ids::{ActorId, HitId, Serial, Slot};
use crate::base::math::Num;
use crate::data::catalog::{
    AbilityVerb, Action, CombatVerb, Delivery, FlowVerb, SectionEnd, Verb, WaitCondition,
};
use crate::data::rules::Signal;
use crate::sim::gas::Call;
use crate::sim::outputs::Output;
use crate::sim::step::Engine;
use crate::state::{ActivationRequest, Context, Grant, HitRequest, NEVER, owner};

/// The most actions, hits and ticks that one preview plays.
const MAX_STEPS: usize = 10_000;

/// An ability that is being played for a preview.
pub(crate) struct Rehearsal<'a> {
    engine: Engine<'a>,
    slot: Slot,
    /// The execution's context as it began.
    pub context: Context,
    pub costs: Vec<Num>,
    /// The sections that have been played, or are still to be.
    sections: Vec<u16>,
    steps_left: usize,
}

impl<'a> Rehearsal<'a> {
    /// Starts the ability, with nothing else pending. `None` if the actor lacks it.
    pub fn start(mut engine: Engine<'a>, request: &ActivationRequest) -> Option<Self> {
        let slot = engine.state.slot(request.context.source)?;
        engine.state_mut().write::<owner::Gas>().effects().split_off(0);
        engine.state_mut().write::<owner::Combat>().hits().split_off(0);
        engine.scratch.preview = Some(Vec::new());
        let first = engine.state.find(slot, |it: &Grant| request.is_for(it))?.next_section;
        let (context, costs) = engine.rehearse(slot, request)?;
        let (costs, sections) = (costs.to_vec(), vec![first]);
        Some(Self { engine, slot, context, costs, sections, steps_left: MAX_STEPS })
    }

    /// Plays every part of the ability that needs only time to pass, or the input that completes a
    /// cast.
    pub fn play(&mut self) -> Option<()> {
        let (catalog, context) = (self.engine.catalog, self.context);
        let (ability, call) = (&catalog.abilities[context.ability.get()?], Call::of(&context));
        let timeline = ability.timeline.map(|it| &catalog.timelines[it]);
        let ends = self.engine.state.execution(self.slot, context.execution)?.ends;
        let length = match (ends, timeline) {
            (NEVER, Some(timeline)) => {
                Some(timeline.sections[usize::from(self.sections[0])].length.into())
            }
            (NEVER, None) => None,
            _ => Some(ends - self.engine.state.local_time(self.slot)),
        };
        self.run(ability.on_activate.iter().chain(&ability.on_commit));
        for wait in ability.waits.iter().filter(|it| it.name.is_none()) {
            let times = match (&wait.until, length) {
                // An ability ends before the waits of its last frame.
                (WaitCondition::Delay(delay), Some(length)) => {
                    let fitting =
                        length.saturating_sub(1) / self.engine.evaluate_interval(delay, &call);
                    if wait.repeat { fitting } else { fitting.min(1) }
                }
                (WaitCondition::Delay(_), None) => 1,
                (WaitCondition::Signal(signal), _) => {
                    (!matches!(signal, Signal::Cancel | Signal::Press)).into()
                }
                _ => 0,
            };
            self.repeat(times, |this| this.run(&wait.actions));
        }
        if let Some(period) =
            ability.channel.as_ref().map(|it| self.engine.evaluate_interval(it, &call))
        {
            let (pulses, payments) =
                length.map_or((1, 1), |it| (it / period, it.saturating_sub(1) / period));
            self.repeat(pulses, |this| this.run(&ability.on_pulse));
            self.repeat(payments, |this| this.run(&ability.on_channel));
        }
        let mut played = 0;
        while let Some(section) = timeline
            .zip(self.sections.get(played))
            .map(|(it, &index)| &it.sections[usize::from(index)])
        {
            played += 1;
            self.run(section.actions.iter().map(|it| &it.1));
            let mut groups = Vec::new();
            for &(_, hit) in &section.moves.hits {
                if let Delivery::Swing { group, .. } = catalog.combat.hits[hit].delivery
                    && !groups.contains(&group)
                {
                    groups.push(group);
                    self.land(hit, &self.present_context());
                    self.settle();
                }
            }
            if let SectionEnd::Play(next) = section.then {
                self.visit(next);
            }
        }
        self.run(&ability.on_end);
        self.tick_effects();
        Some(())
    }

    fn present_context(&self) -> Context {
        let execution = self.engine.state.execution(self.slot, self.context.execution);
        execution.map_or(self.context, |it| self.engine.reader().execution_context(self.slot, &it))
    }

    fn visit(&mut self, section: u16) {
        self.sections.extend((!self.sections.contains(&section)).then_some(section));
    }

    fn take_step(&mut self) -> bool {
        self.steps_left = self.steps_left.saturating_sub(1);
        self.steps_left > 0
    }

    fn repeat(&mut self, times: u32, mut step: impl FnMut(&mut Self)) {
        for _ in 0..times {
            if !self.take_step() {
                return;
            }
            step(self);
        }
    }

    /// Runs actions, but not those that would end the rehearsal or move anyone.
    fn run<'r>(&mut self, actions: impl IntoIterator<Item = &'r Action>) {
        for action in actions {
            match action.verb {
                Verb::Ability(AbilityVerb::Jump(section)) if action.condition.is_none() => {
                    self.visit(section)
                }
                Verb::Ability(AbilityVerb::Remember) | Verb::Combat(CombatVerb::Hit { .. }) => {
                    self.run_one(action)
                }
                Verb::Ability(_)
                | Verb::Combat(_)
                | Verb::Cancel { .. }
                | Verb::Flow(FlowVerb::Spawn { .. }) => {}
                _ => self.run_one(action),
            }
        }
        self.settle();
    }

    fn run_one(&mut self, action: &Action) {
        let context = self.present_context();
        self.engine.run_actions(self.slot, std::slice::from_ref(action), &context);
    }

    /// Lands the hits and the effects that have been asked for, and all that follow from them.
    fn settle(&mut self) {
        while self.take_step() {
            let hits = self.engine.state_mut().write::<owner::Combat>().hits().split_off(0);
            for HitRequest { hit, context, .. } in &hits {
                match self.engine.catalog.combat.hits[*hit].delivery {
                    Delivery::Direct => self.engine.land_now(*hit, context),
                    _ => self.land(*hit, context),
                }
            }
            if !self.engine.serve_effects() && hits.is_empty() {
                return;
            }
        }
    }

    /// Lands a hit on the target as often as it could: each pellet, each period, and its splash.
    fn land(&mut self, id: HitId, from: &Context) {
        let context = Context { target: self.context.target, ..*from };
        let (delivery, call) = (&self.engine.catalog.combat.hits[id].delivery, Call::of(from));
        let times = match delivery {
            _ if context.target == ActorId::NONE => 0,
            Delivery::Ray(ray) => ray.pellets.into(),
            Delivery::Area { lifetime, period, .. } => {
                let [lifetime, period] =
                    [lifetime, period].map(|it| self.engine.evaluate_interval(it, &call));
                lifetime.div_ceil(period)
            }
            _ => 1,
        };
        self.repeat(times, |this| {
            this.engine.land_now(id, &context);
            if matches!(delivery, Delivery::Area { .. }) {
                this.engine.serve_effects();
            }
        });
        if let Delivery::Projectile(flight) = delivery {
            flight.splash.into_iter().for_each(|splash| self.land(splash, from));
        }
    }

    /// Runs each periodic effect that the ability has applied, as often as its duration allows.
    fn tick_effects(&mut self) {
        for (slot, serial) in self.applied() {
            let Some(row) = self
                .engine
                .state
                .effect(slot, serial)
                .filter(|it| it.next_run <= it.ends && it.next_run != NEVER)
            else {
                continue;
            };
            let ticks = match row.ends {
                NEVER => 1,
                ends => 1 + (ends - row.next_run) / self.engine.period_of(slot, &row),
            };
            self.repeat(ticks, |this| {
                this.engine
                    .state
                    .effect(slot, serial)
                    .iter()
                    .for_each(|row| this.engine.run_period(slot, row));
                this.settle();
            });
        }
    }

    /// The lasting effects that have landed, each once.
    pub fn applied(&self) -> Vec<(Slot, Serial)> {
        let mut applied = Vec::new();
        for output in &self.engine.scratch.outputs {
            if let Output::Effect { result: Ok(Some(handle)), .. } = output
                && let Some(slot) = self.engine.state.slot(handle.actor)
                && !applied.contains(&(slot, handle.serial))
            {
                applied.push((slot, handle.serial));
            }
        }
        applied
    }
}
