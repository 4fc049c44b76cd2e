//! What a figure wields and wears, from the `data` of its kind and its items, and from its hurtboxes.

use rollgas::rules::BodyBox;
use rollgas::{ActorView, Catalog, Game};

use super::pose::{LEFT, RIGHT};
use crate::window::sessions;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Part {
    /// No hurtbox names it.
    #[default]
    Plain,
    Whole,
    /// Its hurtbox's `requires` no longer matches.
    Broken,
}

pub struct Outfit<'a> {
    pub weapon: Option<&'a str>,
    pub has_shield: bool,
    pub helmet: Option<&'a str>,
    pub head: Part,
    pub arms: [Part; 2],
    pub legs: [Part; 2],
    /// The named hurtboxes that are none of those, and have not broken.
    pub others: Vec<&'a BodyBox>,
}

impl<'a> Outfit<'a> {
    pub fn of<G: Game>(catalog: &'a Catalog, actor: ActorView<'_, G>) -> Self {
        let own = |key| catalog.data(actor.kind()?, key);
        let worn =
            |key| actor.items().filter(|it| it.equipped).find_map(|it| catalog.data(it.item, key));
        // An item that is a weapon takes the place of the kind's shield too.
        let in_hand =
            |key| if worn("weapon").is_some() { worn(key) } else { worn(key).or(own(key)) };
        let mut outfit = Self {
            weapon: in_hand("weapon"),
            has_shield: in_hand("shield").is_some(),
            helmet: worn("helmet").or(own("helmet")),
            head: Part::Plain,
            arms: [Part::Plain; 2],
            legs: [Part::Plain; 2],
            others: Vec::new(),
        };
        for hurtbox in sessions::body_rules(catalog, actor).iter().flat_map(|it| &it.hurtboxes) {
            let Some(name) = hurtbox.tags.first() else { continue };
            let query = hurtbox.requires.clone().and_then(|it| catalog.query(it).ok());
            let part =
                if query.is_none_or(|it| actor.matches(&it)) { Part::Whole } else { Part::Broken };
            if name.contains("Head") {
                outfit.head = part;
            } else if name.contains("Arm") {
                outfit.arms[side(hurtbox)] = part;
            } else if name.contains("Leg") {
                outfit.legs[side(hurtbox)] = part;
            } else if part == Part::Whole && hurtbox.lockable {
                outfit.others.push(hurtbox);
            }
        }
        outfit
    }
}

fn side(it: &BodyBox) -> usize {
    let centre = it.sphere.as_ref().map(|it| it.offset).or(it.cuboid.as_ref().map(|it| it.offset));
    let place = centre.or(it.capsule.as_ref().map(|it| it.to));
    if place.is_some_and(|it| it[2].to_f32() > 0.0) { LEFT } else { RIGHT }
}
