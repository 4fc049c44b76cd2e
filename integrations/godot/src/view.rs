//! Reads the match as a whole.

use godot::prelude::*;
use rollgas::rules::Side;
use rollgas::{ActorId, HitId, KindId, Named, Player, Search, View};

use crate::actor::RollgasActor;
use crate::convert::{
    actor_number, from_vector, logged, name, num, record, seconds, seconds_or_infinity, vector,
    winner,
};
use crate::stage::SharedStage;
use crate::wireframe::Wireframe;

/// A read-only view of a match, which always shows its present frame. Online, that is a prediction.
/// Positions are in Godot's axes, and times are in seconds.
#[derive(GodotClass)]
#[class(tool, no_init)]
pub struct RollgasView {
    stage: SharedStage,
}

#[godot_api]
impl RollgasView {
    /// The number of frames that have been played.
    #[func]
    fn get_frame(&self) -> i64 {
        self.read(|view| view.frame().0.into())
    }

    /// The ticks in a second.
    #[func]
    fn get_tick_rate(&self) -> i64 {
        self.read(|view| view.catalog().ticks_per_second().0.into())
    }

    /// A hash of the whole state, as 16 hex digits.
    #[func]
    fn get_checksum(&self) -> String {
        format!("{:016x}", self.stage.borrow().sim().checksum().0)
    }

    /// The ids of all actors but the game actor, the players' first.
    #[func]
    fn get_actor_ids(&self) -> PackedInt64Array {
        self.read(|view| view.actors().map(|it| actor_number(it.id())).collect())
    }

    /// The actor with this id, or null if it is gone.
    #[func]
    fn get_actor(&self, id: i64) -> Option<Gd<RollgasActor>> {
        self.existing(id).map(|it| self.handle(it))
    }

    /// A player's actor, which lasts for the whole match; or null if there is no such seat.
    #[func]
    fn get_player(&self, player: i64) -> Option<Gd<RollgasActor>> {
        let player = Player(player.try_into().ok()?);
        self.read(|view| view.player(player).map(|it| self.handle(it.id())))
    }

    /// The number of seats.
    #[func]
    fn get_player_count(&self) -> i64 {
        self.read(|view| view.players().count() as i64)
    }

    /// The actor that represents the match itself, and holds the tags of its phases and doors.
    #[func]
    fn get_game_actor(&self) -> Gd<RollgasActor> {
        self.handle(ActorId::GAME)
    }

    /// The projectiles and areas, each with an `id`, its `owner`, the name of its `hit`, its
    /// `position`, its `previous` position and its `age`.
    #[func]
    fn get_projectiles(&self) -> Array<VarDictionary> {
        self.read(|view| {
            let records = view.projectiles().map(|it| {
                record! {
                    id: actor_number(it.owner) << 32 | i64::from(it.serial),
                    owner: actor_number(it.owner),
                    hit: name(view.catalog(), Some(it.hit)),
                    position: vector(it.position),
                    previous: vector(it.previous),
                    age: seconds(view.catalog(), it.age),
                }
            });
            records.collect()
        })
    }

    /// Each team's score, by its number.
    #[func]
    fn get_scores(&self) -> Dictionary<i64, i64> {
        let mut scores = Dictionary::new();
        self.read(|view| {
            view.scores().for_each(|(team, score)| scores.set(i64::from(team.0), i64::from(score)));
        });
        scores
    }

    /// What is left of the mode's `time_limit`, or `INF` if it has none.
    #[func]
    fn get_time_left(&self) -> f64 {
        self.read(|view| seconds_or_infinity(view.catalog(), view.time_left()))
    }

    /// The running phases, outermost first, each with its `tag`, `elapsed` and `remaining`.
    #[func]
    fn get_phases(&self) -> Array<VarDictionary> {
        self.read(|view| {
            let records = view.phases().map(|it| {
                record! {
                    tag: name(view.catalog(), Some(it.tag)),
                    elapsed: seconds(view.catalog(), it.elapsed),
                    remaining: seconds_or_infinity(view.catalog(), it.remaining),
                }
            });
            records.collect()
        })
    }

    /// The last eight deaths, oldest first, each with its `frame`, `killer` and `victim`.
    #[func]
    fn get_kill_feed(&self) -> Array<VarDictionary> {
        self.read(|view| {
            let records = view.kill_feed().map(|it| {
                record! {
                    frame: it.frame.0,
                    killer: actor_number(it.killer),
                    victim: actor_number(it.victim),
                }
            });
            records.collect()
        })
    }

    /// The winner as of this frame, which a rollback may undo. To announce a winner, wait for the
    /// signal `RollgasMatch.decided`.
    #[func]
    fn get_predicted_winner(&self) -> i32 {
        self.read(|view| winner(view.result()))
    }

    /// Casts a ray between two points, and returns the first solid or body that it hits: the
    /// `position` of the hit, and the `actor`, which is 0 for a solid. The result is empty if
    /// nothing is in the way. A ray that starts inside a body hits it at once, so pass that actor's
    /// id as `exclude`.
    #[func]
    fn intersect_ray(
        &self,
        from: Vector3,
        to: Vector3,
        #[opt(default = 0)] exclude: i64,
    ) -> VarDictionary {
        let mut search = Search::around(from_vector(from), num(from.distance_to(to).into()));
        // An actor that is gone has no others, and the ray would pass every body.
        if let Some(id) = self.existing(exclude) {
            search = search.side(Side::Others, id);
        }
        let hit = self.read(|view| view.raycast(&search, from_vector(to - from)));
        hit.map(|it| record! { position: vector(it.point), actor: actor_number(it.actor) })
            .unwrap_or_default()
    }

    /// The lines that outline one debug layer, as pairs of end points. `layer` is `hurtboxes`,
    /// `pushboxes`, `throwboxes`, `hitboxes`, `paths`, `navmesh`, `level` or `volumes`.
    #[func]
    fn get_lines(&self, layer: StringName) -> PackedVector3Array {
        let lines = self.read(|view| Wireframe::of_layer(view, &layer.to_string()));
        logged(lines).map(|it| it.0.into()).unwrap_or_default()
    }

    /// Checks that the match's rules have this kind of actor. Returns an empty string if they do,
    /// and otherwise a message that suggests the nearest name.
    #[func]
    fn check_kind(&self, kind: StringName) -> String {
        self.check::<KindId>(&kind)
    }

    /// Checks that the match's rules have this hit. Returns an empty string if they do, and
    /// otherwise a message that suggests the nearest name.
    #[func]
    fn check_hit(&self, hit: StringName) -> String {
        self.check::<HitId>(&hit)
    }

    /// A value that changes when the level does, or when a door opens or shuts.
    #[func]
    fn get_level_version(&self) -> String {
        self.read(|view| {
            let open = view.solids().enumerate().filter(|it| it.1.is_open).map(|it| it.0);
            format!("{:?} {:?}", view.level(), open.collect::<Vec<_>>())
        })
    }
}

impl RollgasView {
    pub fn new(stage: SharedStage) -> Gd<Self> {
        Gd::from_object(Self { stage })
    }

    fn read<T>(&self, read: impl FnOnce(View<'_>) -> T) -> T {
        read(self.stage.borrow().sim().view())
    }

    fn existing(&self, id: i64) -> Option<ActorId> {
        let id = ActorId::from_bits(id.try_into().ok()?);
        self.read(|view| view.actor(id).map(|it| it.id()))
    }

    fn check<I: Named>(&self, name: &StringName) -> String {
        let unknown = self.read(|view| view.catalog().id::<I>(&name.to_string()).err());
        unknown.map(|it| it.to_string()).unwrap_or_default()
    }

    fn handle(&self, id: ActorId) -> Gd<RollgasActor> {
        RollgasActor::new(self.stage.clone(), id)
    }
}
