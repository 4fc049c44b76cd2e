//! Merges the library's enums of reasons and stages into one C enum.

use rollgas::rules::Outcome;
use rollgas::{
    CueKind, DeathStage, EffectChange, EffectRefusal, EndReason, GrantRefusal, InteractionRefusal,
    LoadState, PawnStage, Reason, Warning,
};

/// An output's reason, outcome or stage. The names are those of the manual.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(u32)]
pub enum RollgasDetail {
    /// The request succeeded.
    #[default]
    None = 0,
    /// A value that this version of the header does not define.
    Other = 1,
    /// Why something was refused.
    InvalidRequest = 10,
    Stunned = 11,
    AlreadyActive = 12,
    Cooldown = 13,
    Cost = 14,
    Tags = 15,
    Blocked = 16,
    Capacity = 17,
    Target = 18,
    Check = 19,
    Immune = 20,
    Requirements = 21,
    Vetoed = 22,
    Chance = 23,
    Overflow = 24,
    TooDeep = 25,
    NothingThere = 26,
    Taken = 27,
    /// Why an ability ended.
    Completed = 100,
    Cancelled = 101,
    Replaced = 102,
    Retriggered = 103,
    Interrupted = 104,
    CommitFailed = 105,
    Revoked = 106,
    Despawned = 107,
    /// What happened to a lasting effect. `REMOVED` is used for that too.
    Inhibited = 200,
    Resumed = 201,
    Stacks = 202,
    Expired = 203,
    /// A cue is played once, starts or stops. A tag or a focus is added or removed.
    Executed = 300,
    Added = 301,
    Removed = 302,
    /// The outcome of a hit.
    Hit = 400,
    Armor = 401,
    Block = 402,
    Deflect = 403,
    Miss = 404,
    /// How far a mode has loaded.
    Unloaded = 500,
    Loading = 501,
    Loaded = 502,
    /// The stage that a pawn's initialisation has reached.
    Spawned = 600,
    DataAvailable = 601,
    DataInitialized = 602,
    GameplayReady = 603,
    /// The stage that a death has reached.
    Started = 700,
    Finished = 701,
    /// The cause of a warning. `INVALID_REQUEST` and `CAPACITY` are used for that too.
    MissingCallerValue = 800,
    InfiniteValue = 801,
}

/// Converts each variant to the detail of the same name, or to the one after `as`.
macro_rules! details {
    (@ $variant:ident) => { RollgasDetail::$variant };
    (@ $variant:ident $detail:ident) => { RollgasDetail::$detail };
    ($($from:ident: $($variant:ident $(as $detail:ident)?),+;)+) => {$(
        impl From<$from> for RollgasDetail {
            fn from(value: $from) -> Self {
                match value {
                    $($from::$variant { .. } => details!(@ $variant $($detail)?),)+
                    _ => Self::Other,
                }
            }
        }
    )+};
}

details! {
    Reason: InvalidRequest, Stunned, AlreadyActive, Cooldown, Cost, Tags, Blocked, Capacity, Target,
        Check;
    EffectRefusal: InvalidRequest, Immune, Requirements, Vetoed, Check, Chance, Overflow, Capacity,
        TooDeep;
    GrantRefusal: InvalidRequest, Capacity;
    InteractionRefusal: NothingThere, Taken;
    EndReason: Completed, Cancelled, Replaced, Retriggered, Interrupted, CommitFailed, Revoked,
        Despawned;
    EffectChange: Inhibited, Resumed, Stacks, Expired, Removed;
    CueKind: Executed, Added, Removed;
    Outcome: Hit, Armor, Block, Deflect, Miss;
    LoadState: Unloaded, Loading, Loaded;
    PawnStage: Spawned, DataAvailable, DataInitialized, GameplayReady;
    DeathStage: Started, Finished;
    Warning: MissingCallerValue, InvalidRequest, Full as Capacity, InfiniteValue;
}
