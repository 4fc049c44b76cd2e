//! The controls, and the motions of special moves.

use eframe::egui::text::LayoutJob;
use eframe::egui::{Align, FontSelection, Label, RichText, Ui};
use rollgas::{ActorView, Catalog, Game};

use crate::window::controls::{self, KEYS, Keys};
use crate::window::{Window, sides, stage, theme};

/// Arrows for the directions 1 to 9 of numpad notation.
const ARROWS: [char; 9] = ['↙', '↓', '↘', '←', '·', '→', '↖', '↑', '↗'];

pub fn arrow([x, y]: [i8; 2]) -> char {
    ARROWS[(4 + x + 3 * y) as usize]
}

pub fn show<G: Game>(window: &Window<G>, ui: &mut Ui) {
    let Some(view) = window.simulation().map(|sim| sim.view()) else { return };
    let (catalog, people) = (view.catalog(), window.people());
    ui.spacing_mut().interact_size.y = 18.0;
    ui.spacing_mut().item_spacing = [5.0, 4.0].into();
    for (seat, (&player, keys)) in people.iter().zip(&KEYS).enumerate() {
        let Some(actor) = view.player(player).map(|it| sides::in_play(view, it)) else { continue };
        ui.horizontal_wrapped(|ui| {
            let colour = theme::SIDES[usize::from(actor.team().map_or(player.0, |it| it.0)) % 8];
            ui.label(RichText::new(stage::name(view, actor.id())).color(colour));
            binding(ui, keys.name, "Move");
            if seat == 0 && controls::aims(catalog.rules()) {
                binding(ui, "Mouse", "Aim");
            }
            for (name, key) in catalog.rules().game.buttons.iter().zip(keys.buttons) {
                binding(ui, key.symbol_or_name(), &stage::words(name));
            }
            specials(ui, catalog, actor, keys);
            if seat == 0 && !stage::places(view, player).is_empty() {
                binding(ui, "F2", "Tooltips");
            }
            if seat == 0 && window.is_attracting() {
                ui.add_space(10.0);
                let text = RichText::new("A bot plays until you do").small().color(theme::GOLD);
                ui.add(Label::new(text).extend());
            } else if people.len() == 1 {
                ui.add_space(10.0);
                ui.add(Label::new(theme::faint("You have the controls").small()).extend());
            }
        });
    }
}

fn binding(ui: &mut Ui, keys: &str, meaning: &str) {
    ui.add_space(5.0);
    // One label, so that a key and its meaning stay on one line.
    let cap = RichText::new(format!(" {keys} ")).monospace().background_color(theme::LINE);
    let mut job = LayoutJob::default();
    for part in [cap, theme::faint(format!("  {meaning}")).small()] {
        part.append_to(&mut job, ui.style(), FontSelection::Default, Align::Center);
    }
    ui.add(Label::new(job).extend());
}

/// Lists the motions of special moves, as entered facing right.
fn specials<G: Game>(ui: &mut Ui, catalog: &Catalog, actor: ActorView<'_, G>, keys: &Keys) {
    let rules = catalog.rules();
    let special = |granted: rollgas::views::Ability| {
        let name = catalog.name(granted.ability);
        let motion = rules.abilities.get(name)?.command.as_ref()?.motion.as_ref()?;
        let motion = rules.motions.get(motion)?;
        let button = controls::buttons(catalog).position(|it| Some(it) == granted.input)?;
        // Show the middle one of the accepted directions, which is the most typical.
        let steps = motion.steps.iter().filter_map(|step| step.0.get(step.0.len() / 2));
        let arrows: String =
            steps.filter_map(|&it| ARROWS.get(usize::from(it).checked_sub(1)?)).collect();
        let hold = if motion.charge.is_some() { "hold " } else { "" };
        Some((format!("{hold}{arrows} {}", keys.buttons.get(button)?.symbol_or_name()), name))
    };
    for (keys, name) in actor.abilities().filter_map(special).take(8) {
        binding(ui, &keys, &stage::words(name));
    }
}
