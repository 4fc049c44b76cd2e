//! Rule sets as the model understands them, and how they read in TOML.

use rollgas::math::Num;

pub const TAGS: [&str; 6] = ["A", "A.X", "A.Y", "B", "B.X", "C"];
pub const ATTRIBUTES: usize = 4;
/// The meta attribute, numbered after the others.
pub const DAMAGE: usize = ATTRIBUTES;
pub const EFFECTS: usize = 8;
pub const MOST_EFFECTS: usize = 5;

pub type Tag = &'static str;

pub struct Rules {
    pub attributes: Vec<Attribute>,
    pub drains: [usize; 2],
    pub veto: Query,
    pub effects: Vec<Effect>,
}

/// It follows only attributes that come before it.
pub struct Attribute {
    pub base: i32,
    pub derived: Option<Value>,
    pub min: Option<i32>,
    pub max: Option<Value>,
    pub strongest_penalty_only: bool,
}

pub enum Query {
    Has(Tag),
    Exact(Tag),
    All(Vec<Query>),
    Any(Vec<Query>),
    None(Vec<Query>),
}

/// A coefficient times a term.
pub struct Value(pub Num, pub Term);

pub enum Term {
    One,
    Level,
    Caller,
    Current(Who, usize),
    Base(Who, usize),
    Bonus(Who, usize),
    Has(Who, Tag),
}

pub type Who = &'static str;

pub struct Modifier {
    pub attribute: usize,
    pub op: &'static str,
    pub value: Value,
    pub snapshot: bool,
    pub source_requires: Query,
    pub target_requires: Query,
}

pub struct Effect {
    pub tag: Tag,
    pub modifiers: Vec<Modifier>,
    pub apply_requires: Query,
    pub removes: Query,
    pub on_apply: Option<usize>,
    pub lasting: Option<Lasting>,
}

pub struct Lasting {
    pub duration: Option<u32>,
    pub period: Option<Period>,
    pub grants: Vec<Tag>,
    pub ongoing_requires: Query,
    pub remove_when: Query,
    pub immune_to: Query,
    pub immune_to_sources: Query,
    pub stacking: Option<Stacking>,
    pub on_expire: Option<usize>,
    pub on_remove: Option<usize>,
}

pub struct Period {
    pub frames: u32,
    pub tick_on_apply: bool,
    pub on_resume: &'static str,
}

pub struct Stacking {
    pub by: &'static str,
    pub limit: u16,
    pub refresh: &'static str,
    pub reset_period: bool,
    pub on_expiry: &'static str,
    pub overflow: Option<usize>,
    pub deny: bool,
    pub clear: bool,
}

/// What the definitions are called. The catalog numbers them by name, so each reorders them.
#[derive(Clone, Copy)]
pub enum Naming {
    Forwards,
    Backwards,
}

impl Naming {
    pub fn of(self, index: usize) -> String {
        match self {
            Self::Forwards => format!("N{index}"),
            Self::Backwards => format!("N{}", 9 - index),
        }
    }

    pub fn toml(self, rules: &Rules) -> String {
        let mut lines = vec![
            format!("tags = {TAGS:?}"),
            format!(
                "limits = {{ actors = 3, effects = {MOST_EFFECTS}, requests = 4096, outputs = 65536 }}"
            ),
            "effects.NamesTheCaller.chance = 'caller.X'".to_owned(),
            format!(
                "attributes.{} = {{ drains = {:?}, veto = [{{ target = {} }}] }}",
                self.of(DAMAGE),
                rules.drains.map(|it| self.of(it)),
                query(&rules.veto)
            ),
        ];
        for (index, it) in rules.attributes.iter().enumerate() {
            let mut keys = vec![format!("strongest_penalty_only = {}", it.strongest_penalty_only)];
            keys.push(match &it.derived {
                Some(value) => format!("derived = {}", self.value(value)),
                None => format!("base = {}", it.base),
            });
            keys.extend(it.min.map(|min| format!("min = {min}")));
            keys.extend(it.max.iter().map(|max| format!("max = {}", self.value(max))));
            lines.push(format!("attributes.{} = {{ {} }}", self.of(index), keys.join(", ")));
        }
        for (index, effect) in rules.effects.iter().enumerate() {
            lines.push(format!("\n[effects.{}]", self.of(index)));
            self.effect(effect, &mut lines);
        }
        lines.join("\n")
    }

    fn effect(self, effect: &Effect, lines: &mut Vec<String>) {
        let follow_up = |key: &str, effect: Option<usize>| {
            effect.map(|it| format!("{key} = [{{ apply = '{}' }}]", self.of(it)))
        };
        let modifiers: Vec<_> = effect.modifiers.iter().map(|it| self.modifier(it)).collect();
        lines.push(format!("tags = ['{}']\nmodifiers = [{}]", effect.tag, modifiers.join(", ")));
        lines.push(format!("apply_requires = {}", query(&effect.apply_requires)));
        lines.push(format!("removes = {}", query(&effect.removes)));
        lines.extend(follow_up("on_apply", effect.on_apply));

        let Some(it) = &effect.lasting else { return };
        let duration = it.duration.map_or("'infinite'".to_owned(), |frames| frames.to_string());
        lines.push(format!("duration = {duration}\ngrants_tags = {:?}", it.grants));
        lines.push(format!("ongoing_requires = {}", query(&it.ongoing_requires)));
        lines.push(format!("remove_when = {}", query(&it.remove_when)));
        lines.push(format!("immune_to = {}", query(&it.immune_to)));
        lines.push(format!("immune_to_sources = {}", query(&it.immune_to_sources)));
        lines.extend(follow_up("on_expire", it.on_expire));
        lines.extend(follow_up("on_remove", it.on_remove));
        if let Some(Period { frames, tick_on_apply, on_resume }) = it.period {
            lines.push(format!("period = {frames}\ntick_on_apply = {tick_on_apply}"));
            lines.push(format!("on_resume = '{on_resume}'"));
        }
        if let Some(stacking) = &it.stacking {
            let Stacking { by, limit, refresh, reset_period, on_expiry, deny, clear, .. } =
                stacking;
            let apply: Vec<_> = stacking.overflow.iter().map(|&it| self.of(it)).collect();
            lines.push(format!(
                "stacking = {{ by = '{by}', limit = {limit}, refresh_duration = {refresh}, \
                 reset_period = {reset_period}, on_expiry = '{on_expiry}', \
                 overflow = {{ apply = {apply:?}, deny = {deny}, clear = {clear} }} }}"
            ));
        }
    }

    fn modifier(self, it: &Modifier) -> String {
        format!(
            "{{ attribute = '{}', op = '{}', value = {}, snapshot = {}, source_requires = {}, \
             target_requires = {} }}",
            self.of(it.attribute),
            it.op,
            self.value(&it.value),
            it.snapshot,
            query(&it.source_requires),
            query(&it.target_requires)
        )
    }

    fn value(self, Value(coefficient, term): &Value) -> String {
        let term = match *term {
            Term::One => "1".to_owned(),
            Term::Level => "level".to_owned(),
            Term::Caller => "caller.X".to_owned(),
            Term::Current(who, it) => format!("{who}.{}", self.of(it)),
            Term::Base(who, it) => format!("base({who}.{})", self.of(it)),
            Term::Bonus(who, it) => format!("bonus({who}.{})", self.of(it)),
            Term::Has(who, tag) => format!("has({who}, {tag})"),
        };
        format!("'{coefficient} * {term}'")
    }
}

fn query(it: &Query) -> String {
    let list = |parts: &[Query]| parts.iter().map(query).collect::<Vec<_>>().join(", ");
    match it {
        Query::Has(tag) => format!("'{tag}'"),
        Query::Exact(tag) => format!("{{ exact = ['{tag}'] }}"),
        Query::All(parts) => format!("{{ all = [{}] }}", list(parts)),
        Query::Any(parts) => format!("{{ any = [{}] }}", list(parts)),
        Query::None(parts) => format!("{{ none = [{}] }}", list(parts)),
    }
}
