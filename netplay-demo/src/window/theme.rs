//! Colours, type and spacing.

use eframe::egui::{
    self, Color32, Context, FontDefinitions, FontFamily, FontId, Margin, RichText, Stroke,
    TextStyle, Theme, vec2,
};

const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

pub const INK: Color32 = rgb(0x0b0e15);
pub const PANEL: Color32 = rgb(0x141925);
pub const RAISED: Color32 = rgb(0x242c3e);
pub const LINE: Color32 = rgb(0x39445c);
pub const FAINT: Color32 = rgb(0x98a4bd);
pub const TEXT: Color32 = rgb(0xeef2fa);
pub const ACCENT: Color32 = rgb(0x2f6fd0);

pub const BLUE: Color32 = rgb(0x55b0ff);
pub const GOLD: Color32 = rgb(0xffd166);
pub const GREEN: Color32 = rgb(0x4fdc9a);
pub const ORANGE: Color32 = rgb(0xff8a4c);
pub const RED: Color32 = rgb(0xff5468);
pub const VIOLET: Color32 = rgb(0xb692ff);

pub const SKY: [Color32; 2] = [rgb(0x10152b), rgb(0x4a3560)];
pub const NIGHT: [Color32; 2] = [rgb(0x2b3150), rgb(0x0e1220)];
pub const HILLS: [Color32; 2] = [rgb(0x2e284d), rgb(0x1f1e3a)];
pub const FLOOR: Color32 = rgb(0x1b2233);

/// Colours by team, or by player where there are no teams.
pub const SIDES: [Color32; 8] =
    [ORANGE, BLUE, GREEN, VIOLET, GOLD, rgb(0xff8fc7), rgb(0x5ee6e0), rgb(0xc3e05a)];
/// Colours by position in `game.bars`.
pub const BARS: [Color32; 4] = [GREEN, BLUE, RED, VIOLET];

pub fn install(ctx: &Context) {
    // Only the monospace font has the arrows.
    let mut fonts = FontDefinitions::default();
    fonts.families.entry(FontFamily::Proportional).or_default().insert(1, "Hack".to_owned());
    ctx.set_fonts(fonts);
    ctx.set_theme(Theme::Dark);
    ctx.all_styles_mut(|style| {
        style.text_styles.extend([
            (TextStyle::Body, FontId::proportional(14.0)),
            (TextStyle::Button, FontId::proportional(14.0)),
            (TextStyle::Small, FontId::proportional(12.0)),
            (TextStyle::Monospace, FontId::monospace(12.0)),
        ]);
        style.spacing.item_spacing = vec2(8.0, 6.0);
        style.spacing.button_padding = vec2(9.0, 3.0);
        style.spacing.interact_size.y = 22.0;
        style.interaction.selectable_labels = false;
        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (PANEL, PANEL, INK);
        visuals.selection.bg_fill = ACCENT;
        visuals.selection.stroke.color = Color32::WHITE;
        visuals.hyperlink_color = BLUE;
        visuals.slider_trailing_fill = true;
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke = Stroke::new(1.0, RAISED);
        widgets.noninteractive.fg_stroke.color = TEXT;
        for (widget, fill) in [
            (&mut widgets.inactive, RAISED),
            (&mut widgets.open, RAISED),
            (&mut widgets.hovered, LINE),
            (&mut widgets.active, LINE),
        ] {
            (widget.bg_fill, widget.weak_bg_fill, widget.fg_stroke.color) = (fill, fill, TEXT);
            widget.corner_radius = 4.into();
        }
    });
}

pub fn panel() -> egui::Frame {
    egui::Frame::new().fill(PANEL).inner_margin(Margin::symmetric(12, 8))
}

pub fn faint(text: impl Into<String>) -> RichText {
    RichText::new(text).color(FAINT)
}

pub fn heading(text: &str) -> RichText {
    faint(text.to_uppercase()).monospace().size(11.0).extra_letter_spacing(1.0)
}
