//! The colours, the typeface and the spacing.

use std::sync::Arc;

use egui::style::{HandleShape, ScrollAnimation, ScrollStyle};
use egui::{
    Color32, Context, FontData, FontDefinitions, FontFamily, FontId, Frame, RichText, Shadow, Stroke, Style,
    SurrenderFocusOn, Theme, vec2,
};

use crate::draw::Colour;

/// The notice and the licence of the typeface that is built in.
pub const FONT_LICENCE: &str = include_str!("../../assets/FONT-LICENCE.txt");
const TYPEFACE: &[u8] = include_bytes!("../../assets/NotoSansMono-Regular.ttf");

/// At this size, each letter is seven points wide.
pub const FONT: FontId = FontId::monospace(7.0 / 0.6);

pub const PANEL: Color32 = colour(Colour::rgb(0x161c29));
pub const BUTTON: Color32 = colour(Colour::rgb(0x212939));
pub const HOVERED: Color32 = colour(Colour::rgb(0x2f3a52));
pub const CHOSEN: Color32 = colour(Colour::rgb(0x1b4a63));
pub const TEXT: Color32 = colour(Colour::rgb(0xdfe6f3));
pub const QUIET: Color32 = colour(Colour::rgb(0x8794ad));
pub const BACKGROUND: Color32 = colour(Colour::BACKGROUND);
pub const ACCENT: Color32 = colour(Colour::ACCENT);
pub const WARNING: Color32 = colour(Colour::WARNING);

pub const fn colour(colour: Colour) -> Color32 {
    let [_, red, green, blue] = colour.0.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

/// One of the colours that are easy to tell apart.
pub fn distinct(index: usize) -> Color32 {
    colour(Colour::DISTINCT[index % Colour::DISTINCT.len()])
}

pub fn quiet(text: impl Into<String>) -> RichText {
    RichText::new(text).color(QUIET)
}

/// A panel that floats over the rest.
pub fn card() -> Frame {
    Frame::NONE.fill(PANEL).stroke(Stroke::new(1.0, HOVERED)).corner_radius(8).inner_margin(8)
}

pub fn context() -> Context {
    let (context, mut fonts) = (Context::default(), FontDefinitions::empty());
    fonts.font_data.insert("Noto Sans Mono".into(), Arc::new(FontData::from_static(TYPEFACE)));
    for family in [FontFamily::Monospace, FontFamily::Proportional] {
        fonts.families.insert(family, fonts.font_data.keys().cloned().collect());
    }
    context.set_fonts(fonts);
    // The typeface has Latin, Greek and Cyrillic. Other scripts come from the system's.
    #[cfg(not(target_family = "wasm"))]
    context.add_font_provider(Arc::new(egui_system_font_provider::SystemFontProvider::new()));
    context.options_mut(|options| {
        options.zoom_with_keyboard = false;
        options.input_options.max_click_duration = f64::INFINITY;
        options.input_options.surrender_focus_on = SurrenderFocusOn::Presses;
        options.tessellation_options.prerasterized_discs = false;
    });
    context.set_theme(Theme::Dark);
    context.global_style_mut(restyle);
    context
}

fn restyle(style: &mut Style) {
    style.text_styles.values_mut().for_each(|font| *font = FONT);
    // With nothing animated, a still world needs no new pictures.
    (style.animation_time, style.scroll_animation) = (0.0, ScrollAnimation::none());
    style.interaction.selectable_labels = false;

    let spacing = &mut style.spacing;
    (spacing.item_spacing, spacing.button_padding) = (vec2(4.0, 3.0), vec2(6.0, 2.0));
    (spacing.interact_size, spacing.slider_rail_height) = (vec2(40.0, 20.0), 4.0);
    spacing.scroll = ScrollStyle {
        bar_width: 6.0,
        floating_width: 3.0,
        dormant_handle_opacity: 0.5,
        ..ScrollStyle::floating()
    };

    let visuals = &mut style.visuals;
    (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (PANEL, PANEL, BACKGROUND);
    (visuals.window_shadow, visuals.popup_shadow) = (Shadow::NONE, Shadow::NONE);
    (visuals.window_stroke, visuals.window_highlight_topmost) = (card().stroke, false);
    (visuals.selection.bg_fill, visuals.selection.stroke) = (CHOSEN, Stroke::new(1.0, Color32::WHITE));
    (visuals.slider_trailing_fill, visuals.handle_shape) = (true, HandleShape::Circle);
    (visuals.text_cursor.blink, visuals.text_cursor.stroke.color) = (false, ACCENT);
    visuals.indent_has_left_vline = false;
    let widgets = &mut visuals.widgets;
    for (look, fill) in [
        (&mut widgets.noninteractive, BUTTON),
        (&mut widgets.inactive, BUTTON),
        (&mut widgets.hovered, HOVERED),
        (&mut widgets.active, HOVERED),
        (&mut widgets.open, HOVERED),
    ] {
        (look.weak_bg_fill, look.bg_fill, look.bg_stroke) = (fill, HOVERED, Stroke::NONE);
        (look.fg_stroke.color, look.corner_radius, look.expansion) = (TEXT, 5.into(), 0.0);
    }
    widgets.noninteractive.bg_stroke = card().stroke;
}

/// Dresses the sliders of a panel.
pub fn for_sliders(style: &mut Style, width: f32) {
    (style.spacing.slider_width, style.spacing.interact_size.y) = (width, 12.0);
    // A slider is as thick as a line of text.
    style.text_styles.insert(egui::TextStyle::Body, FontId::monospace(8.0));
    let (visuals, thumb) = (&mut style.visuals, Stroke::new(2.5, Color32::WHITE));
    visuals.selection.bg_fill = ACCENT;
    for look in [&mut visuals.widgets.inactive, &mut visuals.widgets.hovered, &mut visuals.widgets.active] {
        look.fg_stroke = thumb;
    }
}
