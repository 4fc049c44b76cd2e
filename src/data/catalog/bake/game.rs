//! Baking the game's settings, its limits and its kinds of actor.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::attributes::in_starting_order;
use super::baker::Baker;
use super::formulas::Scope;
use crate::base::ids::{AttributeId, AttributeSetId, KindId, TableId};
use crate::base::math::Curve;
use crate::data::catalog::{Attribute, Kind, Settings, Table};
use crate::data::rules::{self, Limits};

const MAX_PLAYERS: u8 = 64;
const MAX_INPUT_BUFFER: usize = 600;

impl<'r> Baker<'r> {
    pub(super) fn settings(&mut self) -> Settings {
        let game = &self.rules.game;
        self.at("game", |baker| {
            let [fewest, most] = game.players.unwrap_or([0, 8]);
            baker.require(
                fewest <= most && most <= MAX_PLAYERS,
                "players",
                &format!("`players` is `[fewest, most]`, with at most {MAX_PLAYERS}"),
            );
            baker.require(
                (1..=1000).contains(&baker.tick_rate()),
                "tick_rate",
                "`tick_rate` must be from 1 to 1000",
            );
            baker.require(
                game.version.as_ref().is_none_or(|it| it.len() <= rules::MAX_VERSION_BYTES),
                "version",
                &format!("`version` may be at most {} bytes long", rules::MAX_VERSION_BYTES),
            );
            let stick_threshold = game.stick_threshold.unwrap_or(40);
            baker.require(
                (1..=127).contains(&stick_threshold),
                "stick_threshold",
                "`stick_threshold` must be from 1 to 127",
            );
            let input_buffer = baker.frames_or("input_buffer", &game.input_buffer, 0);
            baker.at_most("input_buffer", input_buffer as usize, MAX_INPUT_BUFFER);
            Settings {
                tick_rate: baker.tick_rate(),
                players: fewest..=most,
                player_kinds: baker.ids("player", &game.player.0),
                game_kind: baker.maybe_id("game_actor", &game.game_actor),
                input_buffer,
                input_blocked: baker.holders("input_blocked_tag", &game.input_blocked_tag),
                confirm: baker.button("confirm_button", &game.confirm_button),
                cancel: baker.button("cancel_button", &game.cancel_button),
                stick_threshold,
                socd: game.socd,
                dead: baker.holders("dead_tag", &game.dead_tag),
            }
        })
    }

    pub(super) fn limits(&mut self) -> Limits {
        let (limits, most) = (self.rules.limits.or_ceilings(), Limits::CEILINGS);
        let ranges = [
            ("actors", limits.actors.into(), most.actors.into()),
            ("effects", limits.effects.into(), most.effects.into()),
            ("executions", limits.executions.into(), most.executions.into()),
            ("grants", limits.grants.into(), most.grants.into()),
            ("projectiles", limits.projectiles.into(), most.projectiles.into()),
            ("victims", limits.victims.into(), most.victims.into()),
            ("requests", limits.request_capacity(), 1_000_000),
            ("outputs", limits.output_capacity(), 8_000_000),
        ];
        self.at("limits", |baker| {
            for (key, value, most) in ranges {
                let message = format!("`{key}` is {value}; it must be from 1 to {most}");
                baker.require((1..=most).contains(&value), key, &message);
            }
        });
        limits
    }

    pub(super) fn start_tables(&mut self) -> Table<TableId, Vec<(AttributeId, Curve)>> {
        self.named("tables", &self.rules.tables, |baker, table| {
            baker.require(
                table.file.is_none(),
                "file",
                "`file` works only in rules that are loaded from files; in Rust, give `values`",
            );
            let mut columns = baker.entries("values", &table.values, |baker, name, points| {
                let (attribute, curve) = (baker.attribute_with_start(name), baker.curve(points));
                Some((attribute?, curve?))
            });
            columns.sort_by_key(|it| it.0);
            columns
        })
    }

    pub(super) fn kinds(
        &mut self,
        attributes: &Table<AttributeId, Attribute>,
        defaults: &Arc<[AttributeId]>,
    ) -> Table<KindId, Kind> {
        // Kinds with the same sets share one list.
        let mut lists = BTreeMap::from([(&[][..], Arc::clone(defaults))]);
        self.named("actors", &self.rules.actors, |baker, kind| {
            baker.ids::<AttributeSetId>("attribute_sets", &kind.attribute_sets);
            let members = lists.entry(&kind.attribute_sets[..]).or_insert_with(|| {
                let mut members = baker.members_of_sets(&kind.attribute_sets);
                if baker.derive(defaults.len()) {
                    members.extend(&**defaults);
                }
                in_starting_order(members, attributes).into()
            });
            baker.kind(kind, Arc::clone(members))
        })
    }

    fn attribute_with_start(&mut self, name: &str) -> Option<AttributeId> {
        let attribute = self.writable(name, true, true)?;
        if self.is_meta(attribute) {
            self.error(format!("`{name}` is a meta attribute, and has no starting value"));
        }
        Some(attribute)
    }

    fn kind(&mut self, kind: &'r rules::ActorKind, attributes: Arc<[AttributeId]>) -> Kind {
        let starts = self.entries("attributes", &kind.attributes, |baker, name, value| {
            let (attribute, value) =
                (baker.attribute_with_start(name), baker.value(value, Scope::Level));
            Some((attribute?, value?))
        });
        self.require(
            kind.body.is_none() || kind.pawn.is_none(),
            "pawn",
            "a pawn has its own body; give `body` or `pawn`, not both",
        );
        Kind {
            level: kind.level.unwrap_or(1),
            attributes,
            starts,
            table: self.maybe_id("table", &kind.table),
            tags: self.ids("tags", &kind.tags),
            stats: self.entries("stats", &kind.stats, |baker, name, count| {
                Some((baker.id(name)?, *count))
            }),
            ability_sets: self.ids("ability_sets", &kind.ability_sets),
            relationships: self.maybe_id("relationships", &kind.relationships),
            body: self.optional("body", &kind.body, |baker, body| Some(baker.body(body))),
            pawn: self.maybe_id("pawn", &kind.pawn),
            shares_pad: kind.shares_pad,
            ai: self.optional("ai", &kind.ai, |baker, ai| Some(baker.ai(ai))),
            interaction: self.optional("interaction", &kind.interaction, |baker, it| {
                Some(baker.interaction(it))
            }),
        }
    }
}
