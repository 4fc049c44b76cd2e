//! The memory image that format 1 stored as a snapshot.
//!
//! It is the lengths of 17 sections in words, a header, and the sections: actors, rosters, the heap
//! of their lists, the game's own state, and then each table and queue. Definitions are given by
//! their index in the catalog. All that can be worked out again is skipped.

use self::Kind::*;
use super::number_actors;
use crate::base::ids::{ActorId, Player, ValueKey};
use crate::base::math;
use crate::data::catalog::NameList::{self, *};
use crate::data::catalog::Tables;
use crate::formats::container::{Fields, FileError};
use crate::formats::field_text::{self, VALUE_OF};
use crate::formats::inspect::{Entry, NamedField};
use crate::formats::records::{ACTOR, HEADER, MATCH, Own, subject, text_of};
use crate::state::{Layout, Value};

/// A field's type in the image.
#[derive(Clone, Copy)]
enum Kind {
    /// So many bytes that are of no use.
    Skip(usize),
    U8,
    U16,
    U32,
    U64,
    I8,
    I32,
    /// So many numbers.
    Nums(usize),
    Angle,
    /// So many actors' ids.
    Actors(usize),
    Serial,
    Buttons,
    PlusOne,
    Id(NameList),
    MaybeId(NameList),
    /// A button's index plus one, in one byte.
    SmallButton,
    Cooldown,
    Body,
    HitGroup,
    Immunities,
    Key,
    /// Flags in so many bytes, with the name of each bit.
    Flags(usize, &'static [&'static str]),
    Choice(&'static [&'static str]),
    /// 16 keys, 16 numbers and then the fields of `CONTEXT`.
    Context,
}

type Row = &'static [(&'static str, Kind)];

const NUM: Kind = Nums(1);
const VECTOR: Kind = Nums(3);
const AN_ACTOR: Kind = Actors(1);

#[rustfmt::skip]
const HEADER_ROW: Row = &[
    ("seed", U64), ("frame", U32), ("", Skip(4)), ("generation", U16), ("", Skip(2)),
    ("players", U16), ("", Skip(2)),
];

/// An actor. After it come the start of its block (`u32`) and the end of each list (`u16`), in
/// words, and four bytes of no use.
#[rustfmt::skip]
const ACTOR_ROW: Row = &[
    ("id", AN_ACTOR),
    ("flags", Flags(2, &["ready", "recheck", "reads stick", "faces left", "reads holds"])),
    ("kind", MaybeId(KindId)), ("", Skip(8)), ("buttons", Buttons), ("aim yaw", Angle),
    ("aim pitch", Angle), ("move x", I8), ("move y", I8), ("keys", U8), ("disconnected", U8),
    ("held", Buttons), ("pressed", Buttons), ("lag", U32), ("frozen after", U32),
    ("frozen until", U32), ("barred until", U32), ("last serial", Serial), ("draws", U32),
    ("tied to", AN_ACTOR), ("tie", Serial), ("level", U16), ("", Skip(3)), ("team", PlusOne),
    ("", Skip(2)),
];

#[rustfmt::skip]
const CONTEXT: Row = &[
    ("source", AN_ACTOR), ("target", AN_ACTOR), ("instigator", AN_ACTOR), ("causer", AN_ACTOR),
    ("run", Serial), ("from ability", MaybeId(AbilityId)), ("level", U16),
];

const OWN_STATE: &str = "own state";
/// The fields that a run of consecutive abilities shared.
const RUN: &str = "run of abilities";

#[rustfmt::skip]
const LISTS: [(&str, Row); 22] = [
    ("attribute", &[
        ("base", NUM), ("", NUM), ("attribute", Id(AttributeId)),
        ("flags", Flags(2, &["marked", "empty", "full"])), ("grants", U32),
    ]),
    (OWN_STATE, &[]),
    ("body", &[
        ("position", VECTOR), ("previous", VECTOR), ("velocity", VECTOR), ("push", Nums(2)),
        ("pushed by", AN_ACTOR), ("lock", AN_ACTOR), ("focus", AN_ACTOR), ("threat", AN_ACTOR),
        ("threat lead", U16), ("push frames", U16), ("knockdown", U16), ("hold", U16),
        ("facing", Angle), ("previous facing", Angle), ("body", Body),
        ("flags", Flags(2, &[
            "airborne", "crouching", "hitstun", "blockstun", "down", "has focus", "launched",
            "teleported", "struck", "reaching",
        ])),
    ]),
    ("life", &[
        ("death", Serial), ("died", U32), ("kills", U16), ("deaths", U16),
        ("pawn", MaybeId(PawnId)), ("seat", U16),
        ("flags", Flags(2, &[
            "seated", "of mode", "death finished", "respawning", "reviving", "dealt team",
        ])),
        ("stage", U16), ("killer", AN_ACTOR),
    ]),
    ("ability", &[
        ("serial", Serial), ("ability", Id(AbilityId)), ("input", SmallButton),
        ("flags", Flags(1, &["retired", "finish on removal", "keep on removal", "chained"])),
    ]),
    ("receipt", &[
        ("serial", Serial), ("tied to", AN_ACTOR), ("tie", Serial), ("set", MaybeId(AbilitySetId)),
        ("", Skip(2)),
    ]),
    ("holding", &[
        ("serial", Serial), ("item", MaybeId(ItemId)),
        ("flags", Flags(2, &["from mode", "from pawn", "from item", "equipped", "wanted"])),
    ]),
    ("stick move", &[("since", U32), ("held for", U32), ("direction", U32), ("pressed", Buttons)]),
    (RUN, &[
        ("giver", Serial), ("source", AN_ACTOR), ("level", U16), ("next section", U16),
        ("count", U32),
    ]),
    ("stat", &[("tag", Id(TagId)), ("", Skip(2)), ("", U32)]),
    ("cooldown", &[
        ("recharged", NUM), ("length", U32), ("ability", Cooldown),
        ("flags", Flags(2, &["on actor clock"])),
    ]),
    ("follower", &[("", Skip(8))]),
    ("effect", &[
        ("serial", Serial), ("source", AN_ACTOR), ("causer", AN_ACTOR), ("tie", Serial),
        ("ends", U32), ("duration", U32), ("next run", U32), ("effect", Id(EffectId)),
        ("from ability", MaybeId(AbilityId)), ("level", U16), ("stacks", U16),
        ("flags", Flags(2, &["in force", "tied to source"])), ("", Skip(2)),
    ]),
    ("modifier", &[("", NUM), ("keeper", Serial), ("attribute", Id(AttributeId)), ("index", U16)]),
    ("combo", &[
        ("penalty", NUM), ("attacker", AN_ACTOR), ("last move", Serial), ("moves", U16),
        ("hits", U16), ("juggle spent", U16), ("", Skip(2)),
    ]),
    ("struck", &[("victim", AN_ACTOR), ("group", HitGroup)]),
    ("value", &[("", NUM), ("keeper", Serial), ("key", Key), ("", Skip(2))]),
    ("wait", &[
        ("run", Serial), ("since", U32), ("deadline", U32), ("index", U16),
        ("flags", Flags(2, &["due", "spent"])),
    ]),
    ("timeline", &[
        ("run", Serial), ("before", U32), ("position", U32), ("", Skip(6)), ("section", U16),
        ("jump", U16), ("flags", Flags(2, &["moved", "finished", "hit", "blocked"])),
    ]),
    ("press", &[("time", U32), ("buttons", Buttons)]),
    ("tag", &[("tag", Id(TagId)), ("loose", U16), ("", Skip(4))]),
    ("running", &[
        ("serial", Serial), ("grant", Serial), ("target", AN_ACTOR), ("instigator", AN_ACTOR),
        ("started", U32), ("ends", U32), ("next payment", U32), ("ability", Id(AbilityId)),
        ("level", U16),
        ("flags", Flags(2, &[
            "committed", "cancellable", "paid for hit", "has ties", "replaceable", "blocking",
            "ties others",
        ])),
        ("", Skip(6)),
    ]),
];

#[rustfmt::skip]
const ACTIVATION: Row = &[
    ("", Context), ("grant", Serial), ("buttons", Buttons), ("ability", Id(AbilityId)), ("", Skip(2)),
    ("flags", Flags(2, &["from input", "from trigger", "retry", "command", "overfull", "on spawn"])),
    ("", Skip(2)),
];

/// The sections after the game's own state.
#[rustfmt::skip]
const TABLES: [(&str, Row); 13] = [
    ("projectile", &[
        ("", Context), ("position", VECTOR), ("previous", VECTOR), ("velocity", VECTOR),
        ("pierced", Actors(8)), ("serial", Serial), ("age", U32), ("hit", Id(HitId)),
        ("facing", Angle), ("side", U8), ("", Skip(3)),
    ]),
    ("mode", &[
        ("loads at", U32), ("clock", U32), ("mode", MaybeId(ModeId)), ("next mode", MaybeId(ModeId)),
        ("flags", Flags(2, &["loaded", "decided", "changing"])), ("winner", U16),
        ("next phase", U16), ("", Skip(6)),
    ]),
    ("score", &[("", I32), ("team", U8), ("", Skip(3))]),
    ("kill", &[("frame", U32), ("killer", AN_ACTOR), ("victim", AN_ACTOR), ("", Skip(4))]),
    ("waiting change", &[
        ("actor", AN_ACTOR), ("source", AN_ACTOR), ("receipt", Serial), ("tied to", AN_ACTOR),
        ("tie", Serial), ("ask", Choice(&["grant", "revoke", "despawn"])),
        ("set", MaybeId(AbilitySetId)), ("ability", MaybeId(AbilityId)),
        ("input", MaybeId(ButtonId)), ("level", U16), ("", Skip(2)),
    ]),
    ("waiting end", &[
        ("actor", AN_ACTOR), ("run", Serial), ("ability", MaybeId(AbilityId)), ("", Skip(2)),
        ("cancel", U32),
    ]),
    ("waiting trigger", ACTIVATION),
    ("waiting activation", ACTIVATION),
    ("waiting signal", &[
        ("point", VECTOR), ("actor", AN_ACTOR), ("target", AN_ACTOR),
        ("ask", Choice(&["confirm", "cancel", "target actor", "target point"])), ("", Skip(6)),
    ]),
    ("waiting commit", &[
        ("actor", AN_ACTOR), ("run", Serial), ("ability", MaybeId(AbilityId)), ("", Skip(6)),
    ]),
    ("waiting hit", &[
        ("", Context), ("hit", Id(HitId)), ("ask", Choice(&["deliver", "land", "swing"])),
        ("origin", AN_ACTOR),
    ]),
    ("waiting effect", &[
        ("", Context), ("serial", Serial), ("effect", Id(EffectId)), ("tag", Id(TagId)),
        ("ask", Choice(&["apply", "remove one", "remove effect", "remove tagged"])),
        ("flags", Flags(2, &["tied", "overfull"])), ("source matches", Immunities),
    ]),
    ("waiting event", &[("", Context), ("actor", AN_ACTOR), ("tag", Id(TagId)), ("", Skip(2))]),
];

/// Turns an image into records. `catalog` and `layout` must be those that it was saved with.
pub(in crate::formats) fn decode_image(
    image: &[u8],
    catalog: &Tables,
    layout: &Layout,
) -> Result<Vec<Entry>, FileError> {
    let mut image = Fields(image);
    let lengths: [u32; 18] = image.take()?;
    let mut entries = vec![Entry::new(MATCH, HEADER, row(&mut image, HEADER_ROW, catalog)?)];
    let mut sections = lengths.iter().map(|&words| image.bytes((words as usize).saturating_mul(8)));
    let mut section = || sections.next().unwrap_or(Ok(&[]));
    let (mut actors, _rosters, heap) = (Fields(section()?), section()?, section()?);
    let mut user = Fields(section()?);
    for (table, fields) in TABLES {
        entries.extend(
            rows(section()?, fields, catalog)?.into_iter().map(|it| Entry::new(MATCH, table, it)),
        );
    }

    let own = |from: &mut Fields<'_>, subject: &str, which: Own| {
        let size = layout.game_sizes[which as usize] as usize;
        let bytes = from.bytes(size.next_multiple_of(8))?;
        Ok::<_, FileError>(Entry::new(
            subject,
            which.record(),
            vec![NamedField::of_bytes(&bytes[..size])],
        ))
    };
    entries.push(own(&mut user, MATCH, Own::State)?);
    // Blocks may not overlap, or a small image could stand for any number of records.
    let mut heap_left = heap.len();
    while !actors.0.is_empty() {
        let record = row(&mut actors, ACTOR_ROW, catalog)?;
        let (start, ends, _) =
            (actors.take::<u32>()?, actors.take::<[u16; 22]>()?, actors.bytes(4)?);
        let Some(id) = field_text::actor_id(text_of(&record, "id")).ok().and_then(ActorId::some)
        else {
            continue;
        };
        let player = id.slot.checked_sub(1).filter(|&it| it < u16::from(layout.players));
        let subject = subject(id, player.map(|it| Player(it as u8)));
        entries.push(Entry::new(&subject, ACTOR, record));
        if player.is_some() {
            entries.push(own(&mut user, &subject, Own::PlayerSetup)?);
            entries.push(own(&mut user, &subject, Own::Input)?);
        }
        let (mut block, first, mut begins) = (Fields(heap), entries.len(), 0);
        block.bytes((start as usize).saturating_mul(8))?;
        for ((table, fields), end) in LISTS.into_iter().zip(ends) {
            let words = end.checked_sub(std::mem::replace(&mut begins, end));
            let list = block.bytes(words.map_or(usize::MAX, |it| 8 * usize::from(it)))?;
            heap_left = heap_left
                .checked_sub(list.len())
                .ok_or_else(|| FileError::damaged("two lists overlap"))?;
            match table {
                OWN_STATE => entries.push(own(&mut Fields(list), &subject, Own::ActorState)?),
                _ => entries.extend(
                    rows(list, fields, catalog)?
                        .into_iter()
                        .map(|it| Entry::new(&subject, table, it)),
                ),
            }
        }
        join_runs(&mut entries, first);
    }
    number_actors(&mut entries);
    Ok(entries)
}

/// Gives each of an actor's abilities the fields of its run. The actor's lists start at `first`.
fn join_runs(entries: &mut Vec<Entry>, first: usize) {
    let runs: Vec<_> = entries.extract_if(first.., |it| it.name == RUN).collect();
    let shared = runs.iter().flat_map(|run| {
        std::iter::repeat_n(&run.facts, text_of(&run.facts, "count").parse().unwrap_or(0))
    });
    let abilities = entries[first..].iter_mut().filter(|it| it.name == "ability");
    abilities.zip(shared).for_each(|(ability, facts)| ability.facts.extend_from_slice(facts));
}

fn rows(bytes: &[u8], fields: Row, catalog: &Tables) -> Result<Vec<Vec<NamedField>>, FileError> {
    let mut bytes = Fields(bytes);
    std::iter::from_fn(|| (!bytes.0.is_empty()).then(|| row(&mut bytes, fields, catalog))).collect()
}

fn row(
    bytes: &mut Fields<'_>,
    fields: Row,
    catalog: &Tables,
) -> Result<Vec<NamedField>, FileError> {
    let mut facts = Vec::new();
    for &(name, kind) in fields {
        match kind {
            Skip(count) => _ = bytes.bytes(count)?,
            Context => {
                let (keys, numbers) =
                    (bytes.take::<[ValueKey; 16]>()?, bytes.take::<[math::Num; 16]>()?);
                for (key, number) in keys.into_iter().zip(numbers).take_while(|it| it.0.0 != 0) {
                    facts.push(NamedField::new(
                        &format!("{VALUE_OF}{}", field_text::key_text(key, catalog)),
                        number,
                    ));
                }
                facts.extend(row(bytes, CONTEXT, catalog)?);
            }
            _ => facts.push(NamedField::new(name, field(bytes, kind, catalog)?)),
        }
    }
    // A request for an effect left zero in the fields that its operation had no use for.
    let ask = text_of(&facts, "ask").to_owned();
    facts.retain(|fact| {
        !matches!(
            (&fact.field[..], &ask[..]),
            ("effect", "remove one" | "remove tagged")
                | ("tag", "apply" | "remove one" | "remove effect")
        )
    });
    Ok(facts)
}

fn field(bytes: &mut Fields<'_>, kind: Kind, catalog: &Tables) -> Result<String, FileError> {
    let text = |value: Value<'_>| field_text::write(&value, catalog);
    // An id of other rules, which a game's code could ask to end, matched nothing.
    let maybe = |list, mut index: u16| match Value::MaybeId(list, &mut index) {
        known if known.is_valid(catalog) => text(known),
        _ => String::new(),
    };
    Ok(match kind {
        Skip(_) | Context => String::new(),
        U8 => text(Value::U8(&mut bytes.take()?)),
        U16 => text(Value::U16(&mut bytes.take()?)),
        U32 => text(Value::U32(&mut bytes.take()?)),
        U64 => text(Value::U64(&mut bytes.take()?)),
        I8 => text(Value::I8(&mut bytes.take()?)),
        I32 => text(Value::I32(&mut bytes.take()?)),
        Nums(count) => {
            text(Value::Nums(&mut (0..count).map(|_| bytes.take()).collect::<Result<Vec<_>, _>>()?))
        }
        Angle => text(Value::Angle(&mut bytes.take()?)),
        Actors(count) => text(Value::Actors(
            &mut (0..count).map(|_| bytes.take()).collect::<Result<Vec<_>, _>>()?,
        )),
        Serial => text(Value::Serial(&mut bytes.take()?)),
        Buttons => text(Value::Buttons(&mut bytes.take()?)),
        PlusOne => text(Value::PlusOne(&mut bytes.take()?)),
        Id(list) => text(Value::Id(list, &mut bytes.take()?)),
        MaybeId(list) => maybe(list, bytes.take()?),
        SmallButton => maybe(ButtonId, bytes.take::<u8>()?.into()),
        Cooldown => text(Value::Cooldown(&mut bytes.take()?)),
        Body => text(Value::Body(&mut bytes.take()?)),
        HitGroup => text(Value::HitGroup(&mut bytes.take()?)),
        Immunities => text(Value::Immunities(&mut bytes.take()?)),
        Key => text(Value::Key(&mut bytes.take()?)),
        Flags(width, names) => {
            let bits = bytes
                .bytes(width)?
                .iter()
                .rev()
                .fold(0_u16, |bits, &byte| bits << 8 | u16::from(byte));
            let set = names.iter().enumerate().filter(|(bit, _)| bits >> bit & 1 == 1);
            set.map(|it| *it.1).collect::<Vec<_>>().join("|")
        }
        Choice(names) => (*names.get(usize::from(bytes.take::<u16>()?)).unwrap_or(&"?")).to_owned(),
    })
}
