//! Whole games from a seed: effects, abilities, timelines, every delivery, deaths, items, modes,
//! seats and commands.
//!
//! Every name that a save may hold starts with a capital, and no other word does.

use toml::Table;

use crate::dice::Dice;

pub const BUTTONS: [&str; 4] = ["KeyA", "KeyB", "KeyC", "KeyD"];
const EFFECTS: usize = 8;
const ABILITIES: usize = 8;
const NAMED_HITS: [&str; 6] = ["Blast", "Pool", "Beam", "Bolt", "Rocket", "Jolt"];

const FIXED: &str = r#"
    tags = [
      "State.Dead", "State.Busy", "State.Open", "State.Guard", "State.Air", "State.Rooted",
      "Mark.Red", "Mark.Green", "Mark.Blue", "Event.Death", "Event.Ping", "Event.Pong",
      "Event.Hurt", "Ammo.Round", "Move.Light", "Move.Heavy", "Ill.Burn", "Ill.Curse",
      "Phase.Warmup", "Phase.Fight", "Phase.Over", "Cue.Flash", "Event.Dealt", "Event.Taken",
      "Event.Broke", "State.Snared", "State.Loose", "State.Crumpled",
      "State.Benched", "State.Hidden", "State.Floating", "State.Crouched", "Part.Arm", "Shot.Flying",
      "State.Splatted", "State.Braced",
    ]

    [attributes]
    MaxHealth = { base = 60, min = 10 }
    Health = { base = "MaxHealth", min = 0, max = "MaxHealth", on_empty = "Event.Death" }
    Shield = { base = 5, min = 0, max = 20 }
    Mana = { base = 60, min = 0, max = 100 }
    Power = { base = 6, min = 0 }
    Speed = { base = 4 }
    Armor = { derived = "Power / 2" }
    Damage = { drains = ["Shield", "Health"], event = "Event.Hurt", dealt = "Event.Dealt", taken = "Event.Taken", adjust = "min(amount, 60)", data.name = "harm" }

    [attribute_sets.Gun]
    Heat = { base = 0, min = 0, max = 10 }

    [effects]
    Wound.modifiers = [{ attribute = "Damage", value = "(caller.Force + source.Power) * hit.scaling" }]
    Reset.modifiers = [{ attribute = "Health", op = "override", value = "target.MaxHealth" }]
    Halo = { duration = "infinite", modifiers = [{ attribute = "MaxHealth", value = "4 + level" }] }
    Gloom = { duration = 20, period = 8, tags = ["Ill.Curse"], stacking.limit = 2, modifiers = [
      { attribute = "Mana", value = -1 },
    ] }
    Slow = { duration = 6, time_rate = "1 / (1 + level)", spares_source = true }
    Pace = { duration = "infinite", grants_tags = ["Mark.Blue"], stacking.by = "source" }
    Regen = { duration = "infinite", period = 7, modifiers = [{ attribute = "Mana", value = 4 }] }

    [abilities]
    Death.triggers = [{ event = "Event.Death" }]
    Warmup = { phase = "Phase.Warmup", duration = 12 }
    Fight = { phase = "Phase.Fight", duration = "infinite" }
    Swap = { cooldown = 15, on_commit = [{ equip = "next" }] }
    Burst = { policy = "on_spawn", duration = "infinite", waits = [
      { delay = 9, actions = [{ hit = "Blast" }, { despawn = true }] },
    ] }

    [actors]
    Mine = { body.ghost = true, ability_sets = ["Fuse"] }
    Partner = { body.speed = 3, attributes.Power = "summoner.Power / 2", ability_sets = ["Mortal", "Claws"], shares_pad = true }

    [motions]
    Round = { steps = [6, 2, 4, 8], circle = true, alternatives = [[6], [4]] }

    [templates.hits.Harm]
    apply = "Wound"
"#;

/// The rules of one game. Its modes are `Duel` and `Melee`, and it takes two to four players.
pub fn generate(seed: u64) -> Table {
    let rules = on_the_floor(seed);
    if seed.is_multiple_of(2) { rules } else { crate::world::add_to(rules, seed) }
}

/// As [`generate`], with no level and nothing else of a souls-like.
pub fn on_the_floor(seed: u64) -> Table {
    let mut writer = Writer { dice: Dice::new(seed), text: String::new() };
    (0..EFFECTS).for_each(|it| writer.effect(it));
    (0..ABILITIES).for_each(|it| writer.ability(it));
    writer.named_hits();
    writer.cast();
    writer.stage();
    ["Duel", "Melee"].into_iter().for_each(|it| writer.mode(it));
    writer.seats();
    let text = FIXED.to_owned() + &writer.text;
    text.parse().unwrap_or_else(|error| panic!("{error}\n{text}"))
}

struct Writer {
    dice: Dice,
    text: String,
}

/// Makes a TOML table of the given keys. A key with `N =>` in front is there one time in `N`.
macro_rules! keys {
    ($writer:ident; $($odds:expr => $format:literal $(, $value:expr)*;)*) => {{
        let mut all: Vec<String> = Vec::new();
        $(if $writer.dice.one_in($odds) { all.push(format!($format $(, $value)*)); })*
        all
    }};
}

fn inline(keys: &[String]) -> String {
    format!("{{ {} }}", keys.join(", "))
}

impl Writer {
    fn table(&mut self, name: &str, keys: &[String]) {
        self.text += &format!("\n[{name}]\n{}\n", keys.join("\n"));
    }

    fn int(&mut self, low: usize, high: usize) -> usize {
        low + self.dice.below(high - low + 1)
    }

    fn one(&mut self, options: &[&'static str]) -> &'static str {
        options[self.dice.below(options.len())]
    }

    fn list(&mut self, most: usize, item: impl Fn(&mut Self) -> String) -> String {
        let items: Vec<_> = (0..self.int(1, most)).map(|_| item(self)).collect();
        format!("[{}]", items.join(", "))
    }

    fn mark(&mut self) -> &'static str {
        self.one(&["Mark.Red", "Mark.Green", "Mark.Blue"])
    }

    fn any_effect(&mut self) -> String {
        format!("Fx{}", self.dice.below(EFFECTS))
    }

    /// The effects with an odd number are the ones that last.
    fn lasting_effect(&mut self) -> String {
        format!("Fx{}", self.dice.below(EFFECTS) | 1)
    }

    /// A formula that reads more than an attribute. Its value is from 0 to about 10.
    fn reading(&mut self) -> String {
        let effect = self.lasting_effect();
        match self.dice.below(6) {
            0 => format!("stacks(target, {effect})"),
            1 => format!("stacks(target, {effect}, source)"),
            2 => format!("min(time_left(source, {effect}), 150ms)"),
            3 => "round(distance(source, target) + 0.013)".to_owned(),
            4 => "round(20 * moved(target) + 0.013)".to_owned(),
            _ => "summoner.Power".to_owned(),
        }
    }

    /// An action that an effect, a hit or an ability may run.
    fn action(&mut self) -> String {
        let to = self.one(&["owner", "owner", "target", "source", "summoner"]);
        let verb = match self.dice.below(20) {
            0..=2 => format!("apply = '{}', caller.Force = {}", self.any_effect(), self.int(1, 9)),
            3 => format!(
                "apply = '{}', level = '1 + level', caller.Force = '{}'",
                self.any_effect(),
                self.reading()
            ),
            4..=6 => format!("hit = '{}'", self.one(&NAMED_HITS)),
            7 => format!("event = '{}', amount = 3", self.one(&["Event.Ping", "Event.Pong"])),
            8 => format!("{} = '{}'", self.one(&["add_tag", "remove_tag"]), self.mark()),
            9 => format!("remove_tagged = '{}'", self.one(&["Ill", "Ill.Burn", "Mark"])),
            10 => "add_stat = 'Ammo.Round', amount = 2".to_owned(),
            11 => format!("cancel = '{}'", self.one(&["Move", "Move.Heavy"])),
            12 => format!("activate = 'Act{}'", self.dice.below(ABILITIES)),
            13 => format!("shorten_cooldown = 'Move', by = {}", self.one(&["4", "'source.Power'"])),
            14 => format!("give = '{}'", self.one(&["Sword", "Rifle"])),
            15 => self
                .one(&["recover = true", "recover_in = 3", "clear_projectiles = true"])
                .to_owned(),
            16 => self
                .one(&["push = 0.7", "push = -0.45", "launch = [1, 'source.Power', 0]"])
                .to_owned(),
            17 => {
                return format!(
                    "{{ apply = '{}', caller.Force = 2, to = '{}', {} }}",
                    self.any_effect(),
                    self.one(&["allies", "enemies", "others"]),
                    self.one(&["matching = 'Mark'", "if = 'recipient.Mana > source.Mana'"])
                );
            }
            18 => {
                return self
                    .one(&[
                        "{ apply = 'Slow', to = 'game' }",
                        "{ apply = 'Slow', to = 'target' }",
                        "{ remove_tagged = 'Ill', at_random = 1 }",
                    ])
                    .to_owned();
            }
            _ => "cue = 'Cue.Flash'".to_owned(),
        };
        format!("{{ {verb}, to = '{to}' }}")
    }

    /// An action of an ability that lasts.
    fn own_action(&mut self) -> String {
        match self.dice.below(12) {
            0 | 1 => {
                format!("{{ apply = '{}', tied = true, caller.Force = 2 }}", self.lasting_effect())
            }
            2 => "{ grant = 'Boon', tied = true }".to_owned(),
            3 => format!("{{ spawn = 'Mine', at = [{}, 0, 0] }}", self.int(1, 3)),
            4 => "{ launch = [2, 6, 0] }".to_owned(),
            5 => "{ lock_on = true }".to_owned(),
            6 => self
                .one(&["{ teleport = 'point', at = [-1.1, 0, 0], amount = 3 }", "{ mark = true }"])
                .to_owned(),
            7 => self
                .one(&[
                    "{ spawn = 'Partner', at = [-1.3, 0, 0], tied = true }",
                    "{ apply = 'Wound', to = 'summons', caller.Force = 'instigator.Power' }",
                    "{ teleport = 'swap', to = 'target' }",
                    "{ face = 'enemy' }",
                ])
                .to_owned(),
            _ => self.action(),
        }
    }

    fn held_modifier(&mut self) -> String {
        let (attribute, op, value) = *self.dice.pick(&[
            ("MaxHealth", "add", "15"),
            ("MaxHealth", "add", "-12"),
            ("MaxHealth", "multiply", "1.5"),
            ("Power", "add", "'caller.Force'"),
            ("Power", "compound", "1.25"),
            ("Armor", "add", "'source.Power'"),
            ("Armor", "add_final", "'source.Mana / 10', snapshot = false"),
            ("Speed", "multiply", "0.4"),
            ("Speed", "add", "'level'"),
            ("Heat", "add", "2"),
            ("Speed", "add", "'stacks(target, Fx1) / 4', snapshot = false"),
        ]);
        inline(&keys! { self;
            1 => "attribute = '{}', op = '{}', value = {}", attribute, op, value;
            4 => "target_requires = '{}'", self.mark();
        })
    }

    /// A change to a base value. There is one in an effect, since their order would count.
    fn instant_modifier(&mut self) -> String {
        let (attribute, value) = *self.dice.pick(&[
            ("Damage", "'source.Power'"),
            ("Damage", "'2 + caller.Force'"),
            ("Health", "3"),
            ("Health", "-4.5"),
            ("Shield", "4"),
            ("Mana", "-3"),
            ("Heat", "1"),
        ]);
        format!("{{ attribute = '{attribute}', value = {value} }}")
    }

    fn effect(&mut self, number: usize) {
        let mut keys = keys! { self;
            2 => "tags = ['{}']", self.one(&["Ill.Burn", "Ill.Curse"]);
            6 => "chance = 0.5";
            6 => "removes = 'Ill.Curse'";
            8 => "apply_requires = {{ none = '{}' }}", self.mark();
            8 => "on_apply = [{}]", self.action();
        };
        let is_periodic = self.dice.one_in(3);
        if number.is_multiple_of(2) || is_periodic {
            keys.push(format!("modifiers = [{}]", self.instant_modifier()));
        } else {
            keys.push(format!("modifiers = {}", self.list(3, Self::held_modifier)));
        }
        if !number.is_multiple_of(2) {
            let period = self.one(&["3", "5", "8", "11", "'2 + source.Power'"]);
            keys.extend(is_periodic.then(|| format!("period = {period}")));
            keys.extend(keys! { self;
                1 => "duration = {}", self.one(&["9", "25", "60", "'10 + caller.Force'", "'infinite'"]);
                4 => "clock = 'actor'";
                2 => "grants_tags = ['{}', '{}']", self.mark(), match self.dice.one_in(2) {
                    true => "State.Guard",
                    false => self.one(&["State.Open", "State.Snared", "State.Benched", "State.Hidden", "State.Floating"]),
                };
                6 => "ongoing_requires = {{ none = 'State.Air' }}";
                8 => "immune_to = 'Ill.Burn'";
                6 => "grants_abilities = [{{ ability = 'Act{}', input = 'KeyD', level = {} }}]",
                    self.dice.below(ABILITIES), self.one(&["1", "'2 + level'"]);
                4 => "on_expire = [{}]", self.action();
                8 => "on_remove = [{}]", self.action();
                2 => "stacking = {{ by = '{}', limit = {}, on_expiry = '{}' }}",
                    self.one(&["target", "source"]), self.one(&["1", "2", "4", "'1 + level'"]), self.one(&["clear", "remove_one"]);
                4 => "absorbs = {{ attribute = 'Damage', amount = '4 + caller.Force', {} }}",
                    self.one(&["event = 'Event.Broke'", "event = 'Event.Broke', from = 'Ill'", "event = 'Event.Broke', share = 0.5", "pays = 'Mana'"]);
                8 => "on_event = [{{ event = '{}', actions = [{}] }}]", self.one(&["Event.Ping", "Event.Broke"]), self.action();
                4 => "aura = {{ radius = {}, team = '{}', apply = '{}' }}", self.one(&["2.7", "'source.Power / 2 + 0.13'"]),
                    self.one(&["allies", "enemies", "others"]), self.one(&["Halo", "Gloom", "Pace"]);
                6 => "resists = {{ effects = 'Ill', factor = {} }}", self.one(&["0", "0.5", "'10 / (10 + target.Power)'"]);
                8 => "forces_target = true";
                8 => "forces_walk = '{}'", self.one(&["away", "toward"]);
            });
        }
        self.table(&format!("effects.Fx{number}"), &keys);
    }

    /// What a hit does, whatever delivers it.
    fn impact(&mut self) -> Vec<String> {
        keys! { self;
            1 => "based_on = 'Harm', caller.Force = {}", self.int(2, 20);
            2 => "hitstop = {}", self.int(1, 5);
            2 => "hitstun = {}, blockstun = {}", self.int(3, 16), self.int(2, 8);
            3 => "pushback = {}", self.one(&["0.5", "1", "2.5"]);
            6 => "{}", self.one(&["launch = [2, 5], knockdown = 8", "knockdown = 14"]);
            3 => "on_hit = [{}]", self.action();
            5 => "{}", self.one(&["attacker_hitstop = 1", "crumple = 9", "hits_downed = true", "starter_skip = 1", "guard = 'ground'", "throw = true"]);
            3 => "when = [{{ {}, launch = [5, 4], untechable = 6, {} }}]",
                self.one(&["against = ['airborne', 'counter_hit']", "against = 'standing'", "against = ['downed', 'punished']",
                    "part = 'Part.Arm'", "if = 'hit.repeats + combo(target)'"]),
                self.one(&["ground_bounce = 4", "wall_bounce = [2, 3]", "wall_splat = 7", "gravity = '30 + 4 * combo(target)'", "caller.Force = 1"]);
        }
    }

    fn named_hits(&mut self) {
        let flight = self.one(&[
            "offset = [0.3, 1, 0], radius = 0.25, lifetime = 30",
            "offset = [0.3, 1, 0], size = [0.6, 0.4, 0.5], lifetime = 30",
            "offset = [0.3, 1, 0], radius = 'level / 4', lifetime = '0.4s + source.Power'",
        ]);
        let shapes = [
            format!("sphere.radius = {}", self.one(&["2", "3", "'1 + level'"])),
            format!(
                "sphere.radius = 1.5, area = {{ lifetime = 24, period = {} }}",
                self.one(&["5", "12", "'source.Power'"])
            ),
            "ray = { offset = [0, 1, 0], range = '3 + source.Power' }".to_owned(),
            format!(
                "projectile = {{ {flight}, speed = 12, clashes = true, {} }}, {}",
                self.one(&[
                    "pierce = 1",
                    "hits = 2, hit_interval = 3, durability = 2",
                    "homes = true, bounces = 2, bounce_range = 3.7",
                    "bounces = 3, bounces_back = true",
                    "returns = true, pierce = 2"
                ]),
                self.one(&["owner_tag = 'Shot.Flying'", "on_end = [{ event = 'Event.Ping' }]"]),
            ),
            format!("projectile = {{ {flight}, speed = 15, splash = 'Blast' }}"),
            "team = 'any'".to_owned(),
        ];
        let hits = NAMED_HITS.into_iter().zip(shapes).map(|(name, shape)| {
            format!("{name} = {}", inline(&[vec![shape], self.impact()].concat()))
        });
        let hits: Vec<_> = hits.collect();
        self.table("hits", &hits);
    }

    fn section(&mut self, name: &str, next: &str) -> String {
        let length = self.int(8, 16);
        let swing = |this: &mut Self, frames: &str, shape: &str| {
            inline(&[vec![format!("frames = {frames}, {shape}")], this.impact()].concat())
        };
        let early = swing(self, "[2, 4]", "box = { offset = [1, 1, 0], size = [1.5, 1, 1.5] }");
        let late =
            swing(self, "[6, 7]", "group = 'late', sphere = { offset = [1, 1, 0], radius = 1.25 }");
        let action = self.own_action().replacen('{', &format!("{{ frame = {},", self.int(1, 8)), 1);
        inline(&keys! { self;
            1 => "name = '{}', length = {}, combo = '{}'", name, length, next;
            1 => "hits = [{}, {}]", early, late;
            4 => "then = '{}'", if next == "first" { "end" } else { next };
            2 => "actions = [{}]", action;
            2 => "hurtboxes = [{{ frames = [1, 6], box = {{ offset = [0, 0.8, 0], size = [0.7, 1.6, 0.7] }} }}, \
                  {{ frames = [2, 5], capsule = {{ from = [0, 1, 0], to = [1.1, 1, 0], radius = 0.2 }}, tags = ['Part.Arm'], factor = 0.5 }}, \
                  {{ frames = [7, 7] }}, {{ frames = [8, 8], sphere = {{ offset = [0.6, 1, 0], radius = 0.3 }}, adds = true }}]";
            4 => "pushboxes = [{{ frames = [2, 6], box = {{ offset = [0.15, 0.6, 0], size = [0.9, 1.2, 0.9] }} }}]";
            4 => "throwboxes = [{{ frames = [1, 5], box = {{ offset = [0, 0.5, 0], size = [1.3, 1, 1.3] }} }}]";
            3 => "root_motion = [{{ frames = [1, 4], by = [1, 0, 0] }}], mirrors = {}", self.dice.one_in(2);
            2 => "windows = [{{ frames = [5, 8], tags = ['State.Open'] }}, \
                  {{ frames = [1, 3], tags = ['State.Rooted'] }}]";
        })
    }

    /// No two of an ability's waits fire in one phase of one frame, where their order would count.
    fn waits(&mut self) -> String {
        let mut conditions = vec![format!("delay = {}", self.int(2, 4)), "delay = 7".to_owned()];
        if self.dice.one_in(2) {
            let other =
                ["event = 'Event.Ping'", "tags = 'Mark.Red'", "attribute = 'Mana', at_most = 30"];
            conditions = vec![self.one(&other).to_owned()];
        }
        conditions
            .extend(self.dice.one_in(2).then(|| "on = 'release', button = 'KeyA'".to_owned()));
        let waits =
            conditions.iter().map(|it| format!("{{ {it}, actions = [{}] }}", self.own_action()));
        format!("[{}]", waits.collect::<Vec<_>>().join(", "))
    }

    fn ability(&mut self, number: usize) {
        let mut keys = keys! { self;
            1 => "tags = ['{}']", self.one(&["Move.Light", "Move.Heavy"]);
            2 => "costs = [{}]", self.one(&[
                "{ attribute = 'Mana', amount = 8 }",
                "{ attribute = 'Mana', amount = '14 - source.Power' }",
                "{ stat = 'Ammo.Round' }",
            ]);
            1 => "cooldown = {}", self.one(&["6", "20", "30\ncharges = 2", "24\ncharges = '1 + has(source, Mark)'", "'400/min'", "'5 + source.Power'"]);
            4 => "cooldown_rate = {}", self.one(&["1.5", "'source.Power / 8'"]);
            5 => "level = 'level + has(source, Mark.Red)'";
            6 => "target = {{ auto = true, team = 'enemies', range = '2.3 + level'{} }}", self.one(&["", ", least = 'target.Health'"]);
            8 => "if = 'source.Mana > 20'";
            4 => "triggers = {}", self.one(&[
                "[{ event = 'Event.Pong' }]", "[{ event = 'Event.Hurt' }]", "[{ tag_added = 'Mark.Blue' }]",
                "[{ event = 'Event.Dealt' }]", "[{ event = 'Event.Broke' }]",
                "[{ event = 'Event.Taken' }]\neffect_requires = 'Ill'",
            ]);
            6 => "policy = 'while_held'";
            6 => "command = {{ {} }}", self.one(&["negative_edge = true", "with = ['KeyD'], window = 2", "motion = 'Round'"]);
            6 => "blocked_by = '{}'", self.one(&["State.Busy", "Mark.Green"]);
            8 => "cancels = 'Move.Light'";
        };
        match number % 4 {
            0 => keys.push(format!("on_commit = {}", self.list(2, Self::action))),
            1 => keys.extend(keys! { self;
                1 => "duration = {}\nwaits = {}", self.int(10, 30), self.waits();
                2 => "on_activate = [{}]", self.own_action();
                3 => "instancing = 'per_execution'";
                2 => "channel = {}\n{} = [{}]", self.one(&["5", "6", "'source.Power'"]), self.one(&["on_channel", "on_pulse"]), self.action();
                4 => "on_end = [{}]", self.action();
            }),
            _ => {
                let order = [("first", "second"), ("second", "third"), ("third", "first")];
                let sections = order.map(|(name, next)| self.section(name, next)).join(", ");
                let timeline = keys! { self;
                    1 => "sections = [{}]", sections;
                    4 => "play_rate = {}", self.one(&["0.75", "1.5"]);
                };
                self.table(&format!("timelines.Act{number}"), &timeline);
                keys.extend(keys! { self;
                    1 => "timeline = 'Act{}'\nowned_tags = ['State.Busy']", number;
                    2 => "retrigger = true\ncancel_window = {{ during = 'State.Busy', needs = 'State.Open' }}";
                    3 => "group = 'replaceable'";
                });
            }
        }
        self.table(&format!("abilities.Act{number}"), &keys);
    }

    /// The sets, items, pawns and kinds that give out the abilities.
    fn cast(&mut self) {
        let bind = |act: usize, key: usize| {
            format!("{{ ability = 'Act{act}', input = '{}' }}", BUTTONS[key])
        };
        let sets = keys! { self;
            1 => "Mortal = {{ abilities = [{{ ability = 'Death' }}], effects = ['Regen'] }}";
            1 => "Fuse.abilities = [{{ ability = 'Burst' }}]";
            1 => "Body.abilities = [{}, {}, {{ ability = 'Swap', input = 'KeyD' }}, {{ ability = 'Aura' }}]", bind(2, 0), bind(1, 1);
            1 => "Blade = {{ abilities = [{}, {}], effects = ['{}'] }}", bind(3, 2), bind(0, 1), self.lasting_effect();
            1 => "Barrel = {{ attribute_sets = ['Gun'], abilities = [{}, {}] }}", bind(4, 2), bind(5, 0);
            1 => "Boon = {{ abilities = [{}], effects = ['{}'] }}", bind(6, 3), self.lasting_effect();
            1 => "Claws.abilities = [{}, {}]", bind(7, 0), bind(4, 1);
        };
        self.table("ability_sets", &sets);
        let ai = "ai = { think = 6, moves = [{ button = 'KeyA', within = 2.5 }, { button = 'KeyB', chance = 0.4 }] }";
        let text = format!(
            r#"
            [abilities.Aura]
            policy = "on_spawn"
            duration = "infinite"
            on_activate = [{{ apply = "{}", tied = true, caller.Force = 1 }}]
            [abilities.Over]
            phase = "Phase.Over"
            duration = 25
            waits = [{{ delay = 15, actions = [{{ load_mode = "{}" }}] }}]
            [items]
            Sword.ability_sets = ["Blade"]
            Rifle = {{ ability_sets = ["Barrel"], stats = {{ "Ammo.Round" = 12 }} }}
            [pawns.Fighter]
            body = {{ speed = "source.Speed", back_speed = 3, interacts = true }}
            ability_sets = ["Body"]
            items = ["Sword", "Rifle"]
            [actors.Hero]
            stats = {{ "Ammo.Round" = 9 }}
            ability_sets = ["Mortal"]
            {ai}
            [actors.Brute]
            level = 2
            tags = ["Mark.Green"]
            ability_sets = ["Mortal", "Claws"]
            {ai}
            [actors.Bot]
            ability_sets = ["Mortal"]
            {ai}
            [actors.Beast]
            body = {{ speed = 3, weight = 2, hurtboxes = [{{ stance = "standing", sphere = {{ offset = [0, 0.9, 0], radius = 0.7 }} }}] }}
            ability_sets = ["Mortal", "Claws"]
            {ai}
            [actors.Potion]
            body.ghost = true
            interaction = {{ on_touch = true, actions = [{{ apply = "{}", to = "target", caller.Force = 4 }}, {{ despawn = true }}] }}
            "#,
            self.lasting_effect(),
            self.one(&["Duel", "Melee"]),
            self.any_effect(),
        );
        self.text += &text;
    }

    fn stage(&mut self) {
        let game = keys! { self;
            1 => "buttons = {:?}\nplayer = 'Hero'\nplayers = [2, 4]", BUTTONS;
            1 => "dead_tag = 'State.Dead'\ndefault_mode = '{}'", self.one(&["Duel", "Melee"]);
            2 => "input_buffer = 4";
        };
        self.table("game", &game);
        let death = keys! { self;
            1 => "ability = 'Death'";
            2 => "dying_time = 4";
            4 => "survives = 'Move.Heavy'";
        };
        self.table("death", &death);
        let combat = keys! { self;
            1 => "arena = {{ min = [-6, 0, -5], max = [6, {}, 5] }}", self.one(&["2.25", "8"]);
            2 => "walls = [{{ min = [-0.5, 0, 1.5], max = [0.5, 3, 5] }}]";
            1 => "guard_tag = 'State.Guard'\nairborne_tag = 'State.Air'\nimmobile_tag = 'State.Rooted'\nroot_tag = 'State.Snared'";
            1 => "recovery_tag = 'State.Loose'\ncrumple_tag = 'State.Crumpled'\nbenched_tag = 'State.Benched'";
            1 => "hidden_tag = 'State.Hidden'\nweightless_tag = 'State.Floating'\nwall_splat_tag = 'State.Splatted'";
            3 => "ground_bounces = 2\nwall_bounces = 2";
            2 => "landing_event = 'Event.Ping'\nwall_event = 'Event.Pong'\nair_guard = true\nteam_combos = true";
            3 => "side_on = true\nhold_back_to_guard = true\ncrouch_tag = 'State.Crouched'\n\
                  max_distance = 6\nproximity_guard = 2\nproximity_guard_tag = 'State.Braced'\nfree_axis = {}", self.dice.one_in(2);
            2 => "scaling = [1, 0.8, 0.5]\nknockdown = 10";
            3 => "reactions = [{{ victim = '{}', outcome = {}, actions = [{}] }}, {{ guard_within = 4, less_blockstun = 2, pushback_factor = 0.5 }}]",
                self.mark(), self.one(&["'armor'", "'deflect'", "'deflect', reflects = true", "'block'", "'miss'"]), self.action();
        };
        self.table("combat", &combat);
    }

    fn seats(&mut self) {
        let seats = keys! { self;
            1 => "empty = '{}'", self.one(&["idle", "ai", "absent", "absent"]);
            2 => "on_join = [{}]", self.action();
            2 => "on_leave = [{}]", self.action();
            1 => "characters = true";
        };
        self.table("seats", &seats);
        let commands = keys! { self;
            1 => "Use = {{ values.Force = [1, 9], actions = [{{ apply = '{}', caller.Force = 'caller.Force' }}, {}] }}",
                self.any_effect(), self.action();
            1 => "Buy = {{ requires = {{ none = '{}' }}, actions = [{}] }}", self.mark(), self.action();
            1 => "Pick.actions = [{{ change_kind = '{}' }}]", self.one(&["Hero", "Brute", "Brute"]);
        };
        self.table("commands", &commands);
    }

    fn mode(&mut self, name: &str) {
        let keys = keys! { self;
            1 => "pawn = 'Fighter'\nspawn_effects = ['Reset']\nfixed_spawns = true";
            1 => "phases = ['Warmup', 'Fight']\nend_phase = 'Over'\nscoring = 'Phase.Fight'";
            1 => "respawn_time = {}\nscore_limit = {}", self.int(5, 15), self.int(2, 5);
            1 => "spawn_points = [{}]", "{ position = [-2, 0, 0.25] }, { position = [1.5, 0, -0.5], facing = 180 }, \
                { position = [-1.25, 0, -3], facing = 90 }, { position = [3, 0, 2.5], facing = 270 }";
            1 => "actors = [{{ kind = 'Beast', position = [4, 0, -3.25], team = 9 }}, \
                {{ kind = 'Potion', position = [-0.25, 0, -1] }}]";
            2 => "teams = 2\nfriendly_fire = {}", self.one(&["0", "0.5"]);
            3 => "bots = {{ kind = 'Bot', fill = 4 }}";
            4 => "load_time = 3";
            3 => "time_limit = 110";
            4 => "ability_sets = ['Boon']";
        };
        self.table(&format!("modes.{name}"), &keys);
    }
}
