//! The `[scenario]` table, as written.

use serde::Deserialize;

use crate::base::math::Num;
use crate::data::rules::{ByName, OneOrMany};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct File {
    pub scenario: Table,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Table {
    pub rules: Option<String>,
    pub players: Option<u8>,
    pub mode: Option<String>,
    pub seed: u64,
    pub actors: ByName<Actor>,
    pub steps: Vec<Step>,
    pub expect: Vec<Expect>,
    pub patches: Vec<Patch>,
    pub combos: Vec<Combo>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Combo {
    pub notation: String,
    pub actor: Option<String>,
    pub against: Option<String>,
    pub mode: Option<String>,
    pub meter: Option<Num>,
    pub bursts: bool,
    pub connects: Option<bool>,
    pub hits: Option<u16>,
    pub damage: Option<Num>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Patch {
    pub frame: Option<u32>,
    pub rules: Option<String>,
    pub renames: Option<String>,
    pub changes: Option<Vec<String>>,
}

#[derive(Default, PartialEq, Deserialize)]
#[serde(default)]
pub(super) struct Actor {
    pub from_mode: Option<String>,
    pub kind: Option<String>,
    pub level: Option<u16>,
    pub team: Option<u8>,
    pub abilities: Vec<String>,
    pub ability_sets: Vec<String>,
    pub attributes: ByName<Num>,
    pub tags: Vec<String>,
    pub stats: ByName<i32>,
    pub position: Option<[Num; 3]>,
    pub facing: Option<Num>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Step {
    pub frame: Option<u32>,
    pub actor: Option<String>,

    pub apply: Option<String>,
    pub remove: Option<String>,
    pub remove_tagged: Option<String>,
    pub activate: Option<String>,
    pub commit: Option<String>,
    pub end: Option<String>,
    pub cancel: Option<String>,
    pub cancel_tagged: Option<String>,
    pub event: Option<String>,
    pub cue: Option<String>,
    pub message: Option<String>,
    pub add_tag: Option<String>,
    pub remove_tag: Option<String>,
    pub add_stat: ByName<i32>,
    pub set_base: ByName<Num>,
    pub grant: Option<String>,
    pub grant_ability: Option<String>,
    pub revoke: Option<String>,
    pub confirm: bool,
    pub back_out: bool,
    pub aim_at: Option<String>,
    pub aim_at_point: Option<[Num; 3]>,
    pub freeze: Option<u32>,
    pub bar: Option<u32>,
    pub interrupt: bool,
    pub ready: Option<bool>,
    pub team: Option<u8>,
    pub despawn: bool,
    pub position: Option<[Num; 3]>,
    pub facing: Option<Num>,
    pub give: Option<String>,
    pub equip: Option<String>,
    pub unequip: Option<String>,
    pub respawn: bool,
    pub load_mode: Option<String>,

    pub press: OneOrMany<String>,
    pub release: OneOrMany<String>,
    pub stick: Option<[i8; 2]>,
    pub keys: Option<Vec<String>>,
    pub aim: Option<[Num; 2]>,
    pub connected: Option<bool>,
    pub command: Option<String>,

    pub source: Option<String>,
    pub target: Option<String>,
    pub level: Option<u16>,
    pub magnitude: Option<Num>,
    pub point: Option<[Num; 3]>,
    pub caller: ByName<Num>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Expect {
    pub frame: Option<u32>,
    pub actor: Option<String>,

    pub exists: Option<bool>,
    pub kind: Option<String>,
    pub level: Option<u16>,
    pub team: Option<u8>,
    pub stunned: Option<bool>,
    pub frozen: Option<bool>,
    pub attributes: ByName<Num>,
    pub base: ByName<Num>,
    pub has: Vec<String>,
    pub lacks: Vec<String>,
    pub stats: ByName<u32>,
    pub stacks: ByName<u32>,
    pub shield: Option<Num>,
    pub levels: ByName<u16>,
    pub abilities: Option<Vec<String>>,
    pub running: Option<Vec<String>>,
    pub section: ByName<String>,
    pub cooldown: ByName<u32>,
    pub charges: ByName<u8>,
    pub lasting_cues: Option<Vec<String>>,

    pub position: Option<[Num; 3]>,
    pub within: Option<Num>,
    pub facing: Option<Num>,
    pub airborne: Option<bool>,
    pub stun: Option<String>,
    pub combo: Option<u16>,
    pub lock: Option<String>,
    pub lock_part: Option<String>,
    pub focus: Option<String>,
    pub dead: Option<bool>,
    pub equipped: Option<String>,
    pub equipment: Option<Vec<String>>,
    pub score: Option<i32>,
    pub result: Option<String>,
    pub hits: Option<Vec<String>>,
    pub outcomes: Option<Vec<String>>,
    pub parts: Option<Vec<String>>,
    pub projectiles: Option<u16>,

    pub results: ByName<OneOrMany<String>>,
    pub commits: ByName<OneOrMany<String>>,
    pub ended: ByName<OneOrMany<String>>,
    pub effect_results: ByName<OneOrMany<String>>,
    pub cues: Option<Vec<String>>,
    pub messages: Option<Vec<String>>,
    pub events: Option<Vec<String>>,
    pub warnings: Option<Vec<String>>,
}
