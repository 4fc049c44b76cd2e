//! Whether an ability can deliver a named hit, as far as the rules show.

use std::collections::BTreeSet;

use serde_json::{Value, to_value};

use crate::data::rules::Rules;

/// Whether a `hit` action is in the ability, or in anything that it applies, plays or activates.
///
/// This walks the definitions' keys and not their types, so it finds every list of actions.
pub fn can_hit(rules: &Rules, ability: &str) -> bool {
    let mut seen = BTreeSet::new();
    let mut waiting = vec![to_value(&rules.abilities[ability]).unwrap_or_default()];
    while let Some(value) = waiting.pop() {
        let keys = match value {
            Value::Object(keys) => keys,
            Value::Array(items) => {
                waiting.extend(items);
                continue;
            }
            _ => continue,
        };
        for (key, value) in keys {
            let Value::String(name) = value else {
                waiting.push(value);
                continue;
            };
            let named = match &key[..] {
                "hit" if rules.hits.contains_key(&name) => return true,
                _ if !seen.insert((key.clone(), name.clone())) => continue,
                "apply" => to_value(rules.effects.get(&name)),
                "timeline" => to_value(rules.timelines.get(&name)),
                "activate" => to_value(rules.abilities.get(&name)),
                _ => continue,
            };
            waiting.extend(named);
        }
    }
    false
}
