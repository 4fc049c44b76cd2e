//! Turns a scenario's steps into requests and pads.

use std::collections::BTreeMap;

use super::format::Step;
use super::resolver::Resolver;
use crate::api::{ActorView, Game, Grant, Payload, Simulation, World};
use crate::base::command::Command;
use crate::base::ids::{ActorId, ButtonId, Frame, Frames, TagId};
use crate::base::math::{Angle, Num};
use crate::base::pad::Pad;
use crate::formats::input_log::KEYS;
use crate::testing::Play;

type Request<G> = Box<dyn Fn(&mut World<'_, G>) + Send + Sync>;

/// A scenario's steps, as requests and pad changes by frame.
pub(super) struct Script<G: Game> {
    requests: BTreeMap<Frame, Vec<Request<G>>>,
    /// The pad that an actor holds from a frame until its next entry.
    pads: BTreeMap<(ActorId, Frame), Pad>,
    commands: BTreeMap<(ActorId, Frame), Command>,
}

impl<G: Game> Script<G> {
    /// Reads the steps on the resolver's frames. `held` are the pads that they start with.
    pub fn read(resolver: &mut Resolver<'_>, steps: &[Step], held: BTreeMap<ActorId, Pad>) -> Self {
        let pads = held.into_iter().map(|(actor, pad)| ((actor, Frame(0)), pad)).collect();
        let mut script = Self { requests: BTreeMap::new(), pads, commands: BTreeMap::new() };
        let mut moves = Vec::new();
        resolver.each("steps", steps, |resolver, step| {
            if !resolver.covers(step.frame) {
                return;
            }
            let (frame, actor) = resolver.frame_and_actor(step.frame, &step.actor);
            if let Some(first) = resolver.first_frames.get(&actor).filter(|&&it| frame < it) {
                let fault =
                    format!("this actor does not exist until the mode loads, on frame {first}");
                resolver.at("frame", |it| it.fault(fault));
            }
            let requests = requests(resolver, step, actor);
            let change = PadChange::read(resolver, step);
            if let Some(text) = &step.command {
                resolver
                    .at("command", |resolver| script.add_command(resolver, text, (actor, frame)));
            } else if requests.is_empty() && change.is_none() {
                let help = "add a request, such as `activate` or `apply`".to_owned();
                resolver.empty_entries.push(resolver.problem("this step does nothing", Some(help)));
            }
            script.requests.entry(frame).or_default().extend(requests);
            moves.extend(change.map(|change| (frame, actor, change)));
        });
        moves.sort_by_key(|(frame, ..)| *frame);
        for (frame, actor, change) in moves {
            let pad = change.applied_to(script.pad(actor, frame));
            script.pads.insert((actor, frame), pad);
            let hold: Request<G> = Box::new(move |world| {
                if world.view().actor(actor).is_none_or(|it| it.player().is_none()) {
                    world.set_pad(actor, pad);
                }
            });
            script.requests.entry(frame).or_default().push(hold);
        }
        script
    }

    fn add_command(&mut self, resolver: &mut Resolver<'_>, text: &str, place: (ActorId, Frame)) {
        let checked = text.parse().and_then(|it| resolver.catalog.check_command(&it).map(|()| it));
        match checked.map(|command| self.commands.insert(place, command)) {
            Err(fault) => resolver.fault(fault.to_string()),
            Ok(Some(_)) => resolver.fault("a player can give at most one command on a frame"),
            Ok(None) if !(1..=u16::from(resolver.players)).contains(&place.0.slot) => {
                resolver.fault("only a player can give a `command`")
            }
            Ok(None) => {}
        }
    }

    pub fn last_frame(&self) -> Option<Frame> {
        self.requests.keys().next_back().copied()
    }

    /// The pad that each actor holds after the last step.
    pub fn last_pads(&self) -> BTreeMap<ActorId, Pad> {
        self.pads.iter().map(|(&(actor, _), &pad)| (actor, pad)).collect()
    }

    /// Makes the `Play` for this script. Players' pads are passed as inputs, as in a real match.
    pub fn play(&self, sim: &Simulation<G>, frames: u32) -> Play<'_, G> {
        let players: Vec<_> = sim.view().players().map(ActorView::id).collect();
        let mut play = Play::frames(frames);
        for (&(actor, frame), command) in &self.commands {
            let player = sim.view().actor(actor).and_then(ActorView::player);
            player.into_iter().for_each(|it| play.commands.insert(frame, it, command.clone()));
        }
        play.inputs(move |frame, player| self.pad(players[usize::from(player.0)], frame)).script(
            |world| {
                let requests = self.requests.get(&world.frame()).into_iter().flatten();
                requests.for_each(|request| request(world));
            },
        )
    }

    fn pad(&self, actor: ActorId, frame: Frame) -> Pad {
        let mut held = self.pads.range((actor, Frame(0))..=(actor, frame));
        held.next_back().map(|(_, pad)| *pad).unwrap_or_default()
    }
}

struct PadChange {
    press: Vec<ButtonId>,
    release: Vec<ButtonId>,
    stick: Option<[i8; 2]>,
    keys: Option<[bool; 4]>,
    aim: Option<[Num; 2]>,
    connected: Option<bool>,
}

impl PadChange {
    fn read(resolver: &mut Resolver<'_>, step: &Step) -> Option<Self> {
        let Step { stick, aim, connected, .. } = *step;
        if stick.is_some_and(|axes| axes.contains(&i8::MIN)) {
            resolver.at("stick", |resolver| {
                resolver.fault("each axis of a stick must be from -127 to 127")
            });
        }
        let press = resolver.ids("press", &step.press.0);
        let release = resolver.ids("release", &step.release.0);
        let keys = step.keys.as_ref().map(|held| {
            resolver.each("keys", held, |resolver, key| {
                if !KEYS.contains(&key.as_str()) {
                    resolver.unknown("direction key", key, KEYS);
                }
            });
            KEYS.map(|key| held.iter().any(|it| it == key))
        });
        let steers = stick.is_some() || keys.is_some() || aim.is_some();
        let changes = steers || connected.is_some() || !(press.is_empty() && release.is_empty());
        changes.then_some(Self { press, release, stick, keys, aim, connected })
    }

    fn applied_to(&self, held: Pad) -> Pad {
        let mut pad = match self.connected {
            Some(false) => Pad::disconnected(),
            Some(true) if held.is_disconnected() => Pad::default(),
            _ => held,
        };
        self.release.iter().for_each(|&button| pad.buttons.set(button, false));
        self.press.iter().for_each(|&button| pad.buttons.set(button, true));
        if let Some(aim) = self.aim {
            [pad.aim_yaw, pad.aim_pitch] = aim.map(Angle::from_degrees);
        }
        if let Some([left, right, down, up]) = self.keys {
            pad = pad.keys(left, right, down, up);
        }
        self.stick.map_or(pad, |[x, y]| pad.stick(x, y))
    }
}

fn requests<G: Game>(resolver: &mut Resolver<'_>, step: &Step, actor: ActorId) -> Vec<Request<G>> {
    let mut requests: Vec<Request<G>> = Vec::new();
    // `request!(given, |world, value| …)` adds a request if its key was given.
    macro_rules! request {
        ($given:expr, |$world:ident, $value:pat_param| $request:expr) => {
            if let Some($value) = $given {
                requests.push(Box::new(move |$world| _ = $request));
            }
        };
    }
    macro_rules! id {
        ($key:ident) => {
            resolver.optional_id(stringify!($key), &step.$key)
        };
    }
    let (payload, source) = payload(resolver, step);
    let with_qualifiers = |grant: Grant| grant.level(step.level.unwrap_or(1)).source(source);
    let flag = |given: bool| given.then_some(());

    request!(id!(revoke), |world, set| world.revoke_set(actor, set));
    request!(id!(grant).map(Grant::set).map(with_qualifiers), |world, it| world.grant(actor, it));
    request!(id!(grant_ability).map(Grant::ability).map(with_qualifiers), |world, it| world
        .grant(actor, it));
    request!(id!(remove_tag), |world, tag| world.remove_tag(actor, tag));
    request!(id!(add_tag), |world, tag| world.add_tag(actor, tag));
    resolver.entries("add_stat", &step.add_stat, |_, tag, &change| {
        requests.push(Box::new(move |world| world.add_stat(actor, tag, change)));
    });
    resolver.entries("set_base", &step.set_base, |_, attribute, &value| {
        requests.push(Box::new(move |world| world.set_base(actor, attribute, value)));
    });
    request!(resolver.team(step.team), |world, team| world.set_team(actor, Some(team)));
    request!(step.ready, |world, ready| world.set_ready(actor, ready));
    request!(step.freeze, |world, frames| world.freeze(actor, Frames(frames)));
    request!(step.bar, |world, frames| world.bar(actor, Frames(frames)));
    request!(flag(step.interrupt), |world, ()| world.interrupt(actor));
    request!(flag(step.despawn), |world, ()| world.despawn(actor));
    request!(resolver.place(step.position, step.facing), |world, (at, to)| world
        .place(actor, at, to));
    request!(id!(give), |world, item| world.give_item(actor, item));
    request!(id!(equip), |world, item| world.equip(actor, item));
    request!(id!(unequip), |world, item| world.unequip(actor, item));
    request!(flag(step.respawn), |world, ()| world.respawn(actor));
    request!(id!(load_mode), |world, mode| world.load_mode(Some(mode)));

    let tagged = id!(cancel_tagged)
        .and_then(|tag: TagId| resolver.catalog.query([resolver.catalog.name(tag)]).ok());
    request!(tagged, |world, tags| world.cancel_matching(actor, &tags));
    request!(id!(end), |world, ability| world.end((actor, ability)));
    request!(id!(cancel), |world, ability| world.cancel((actor, ability)));
    request!(id!(activate), |world, ability| world.activate_with(actor, ability, &payload));
    request!(resolver.actor("aim_at", &step.aim_at), |world, target| world.aim_at(actor, target));
    request!(step.aim_at_point, |world, point| world.aim_at_point(actor, point.into()));
    request!(flag(step.confirm), |world, ()| world.confirm(actor));
    request!(flag(step.back_out), |world, ()| world.back_out(actor));
    request!(id!(commit), |world, ability| world.commit((actor, ability)));

    request!(id!(remove), |world, effect| world.remove_effects(actor, effect));
    request!(id!(remove_tagged), |world, tag| world.remove_effects_tagged(actor, tag));
    request!(id!(apply), |world, effect| world.apply_with(actor, effect, &payload));
    request!(id!(event), |world, tag| world.send_event(actor, tag, &payload));
    request!(id!(cue), |world, tag| world.cue(actor, tag, &payload));
    request!(id!(message), |world, tag| world.message(actor, tag, &payload));
    requests
}

/// Builds the payload for a step's requests, and returns it with the source actor.
fn payload(resolver: &mut Resolver<'_>, step: &Step) -> (Payload, ActorId) {
    let payload_keys = [&step.apply, &step.activate, &step.event, &step.cue, &step.message];
    let has_payload = payload_keys.iter().any(|it| it.is_some());
    let grants = step.grant.is_some() || step.grant_ability.is_some();
    let has_level = grants || step.apply.is_some() || step.event.is_some();
    let unused = [
        ("source", step.source.is_some() && !has_payload && !grants),
        ("level", step.level.is_some() && !has_level),
        ("target", step.target.is_some() && step.activate.is_none() && step.event.is_none()),
        ("magnitude", step.magnitude.is_some() && !has_payload),
        ("point", step.point.is_some() && !has_payload),
        ("caller", !step.caller.is_empty() && !has_payload),
    ];
    for (key, _) in unused.into_iter().filter(|(_, unused)| *unused) {
        let message = format!("nothing in this step takes `{key}`");
        resolver.at(key, |resolver| resolver.empty_entries.push(resolver.problem(message, None)));
    }

    let source = resolver.actor("source", &step.source).unwrap_or_default();
    let mut payload = Payload::source(source);
    payload = resolver.actor("target", &step.target).map_or(payload, |it| payload.target(it));
    payload = step.level.map_or(payload, |it| payload.level(it));
    payload = step.magnitude.map_or(payload, |it| payload.magnitude(it));
    payload = step.point.map_or(payload, |it| payload.point(it.into()));
    resolver.entries("caller", &step.caller, |_, name, &it| payload = payload.caller(name, it));
    (payload, source)
}
